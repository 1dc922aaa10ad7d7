; The source's loop never ends if %n is odd.

define void @src(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %j = add i8 %i, 2
  %d = icmp eq i8 %j, %n
  br i1 %d, label %exit, label %loop
exit:
  ret void
}

define void @tgt(i8 noundef %n) {
  ret void
}
