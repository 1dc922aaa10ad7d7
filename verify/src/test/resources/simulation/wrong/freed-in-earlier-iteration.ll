; An earlier iteration's call may have freed %p.
declare void @g()

define void @src(ptr noundef %p, i8 noundef %n) {
entry:
  %v = load i8, ptr %p
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  call void @g()
  %j = add i8 %i, 1
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %loop
exit:
  ret void
}

define void @tgt(ptr noundef %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %v = load i8, ptr %p
  call void @g()
  %j = add i8 %i, 1
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %loop
exit:
  ret void
}
