; The source freezes once, and the target in each iteration.
declare void @g(i8)

define void @src(i8 noundef %n) {
entry:
  %f = freeze i8 poison
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  call void @g(i8 %f)
  %j = add i8 %i, 1
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %loop
exit:
  ret void
}

define void @tgt(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %f = freeze i8 poison
  call void @g(i8 %f)
  %j = add i8 %i, 1
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %loop
exit:
  ret void
}
