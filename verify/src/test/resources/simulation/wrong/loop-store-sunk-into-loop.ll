; From the second iteration on the target loads 1, while the source keeps the first value.

define i8 @src(ptr noundef %p, i8 noundef %n) {
entry:
  %v = load i8, ptr %p
  store i8 1, ptr %p
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %j = add i8 %i, 1
  %d = icmp eq i8 %j, %n
  br i1 %d, label %exit, label %loop
exit:
  ret i8 %v
}

define i8 @tgt(ptr noundef %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %v = load i8, ptr %p
  store i8 1, ptr %p
  %j = add i8 %i, 1
  %d = icmp eq i8 %j, %n
  br i1 %d, label %exit, label %loop
exit:
  ret i8 %v
}
