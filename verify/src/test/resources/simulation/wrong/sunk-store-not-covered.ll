; The source stores nothing if there is no iteration.

define void @src(ptr noundef %p, i8 noundef %n, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %next]
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %next
next:
  store i8 %i, ptr %p
  %j = add i8 %i, 1
  br label %loop
exit:
  ret void
}

define void @tgt(ptr noundef %p, i8 noundef %n, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %next]
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %next
next:
  %j = add i8 %i, 1
  br label %loop
exit:
  %m = add i8 %i, -1
  store i8 %m, ptr %p
  ret void
}
