; The two products start with different values.

define i8 @src(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %s = phi i8 [1, %entry], [%t, %loop]
  %t = mul i8 %s, 3
  %j = add i8 %i, 1
  %d = icmp eq i8 %j, %n
  br i1 %d, label %exit, label %loop
exit:
  ret i8 %s
}

define i8 @tgt(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %s = phi i8 [2, %entry], [%t, %loop]
  %t = mul i8 %s, 3
  %j = add i8 %i, 1
  %d = icmp eq i8 %j, %n
  br i1 %d, label %exit, label %loop
exit:
  ret i8 %s
}
