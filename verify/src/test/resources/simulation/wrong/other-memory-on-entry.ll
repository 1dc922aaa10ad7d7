; The sides enter the loop with different values at %q.

define void @src(ptr noundef %p, ptr noundef %q, i8 noundef %n) {
entry:
  store i8 1, ptr %q
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  store i8 %i, ptr %p
  %j = add i8 %i, 1
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %loop
exit:
  ret void
}

define void @tgt(ptr noundef %p, ptr noundef %q, i8 noundef %n) {
entry:
  store i8 2, ptr %q
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  store i8 %i, ptr %p
  %j = add i8 %i, 1
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %loop
exit:
  ret void
}
