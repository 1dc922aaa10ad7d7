; The target's load through %q never sees what the source's loop stored through %p.

define i8 @src(ptr noundef noalias %p, i8 noundef %n, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  store i8 %i, ptr %p
  %j = add i8 %i, 1
  %d = icmp eq i8 %j, %n
  br i1 %d, label %exit, label %loop
exit:
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr noundef noalias %p, i8 noundef %n, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %j = add i8 %i, 1
  %d = icmp eq i8 %j, %n
  br i1 %d, label %exit, label %loop
exit:
  %v = load i8, ptr %p
  store i8 %i, ptr %p
  ret i8 %v
}
