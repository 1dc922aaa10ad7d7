; The target's counter overflows after 128 iterations.

define i8 @src(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %j = add i8 %i, 1
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %loop
exit:
  ret i8 %i
}

define i8 @tgt(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %j = add nsw i8 %i, 1
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %loop
exit:
  ret i8 %i
}
