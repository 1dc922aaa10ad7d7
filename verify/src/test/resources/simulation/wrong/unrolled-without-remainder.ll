; The target runs an even number of iterations.
declare void @g()

define void @src(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  call void @g()
  %j = add i8 %i, 1
  %d = icmp ult i8 %j, %n
  br i1 %d, label %loop, label %exit
exit:
  ret void
}

define void @tgt(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  call void @g()
  call void @g()
  %j = add i8 %i, 2
  %d = icmp ult i8 %j, %n
  br i1 %d, label %loop, label %exit
exit:
  ret void
}
