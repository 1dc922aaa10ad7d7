; From the second iteration on %u is undef, so the target's sum may be odd.

define i8 @src(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %u = phi i8 [0, %entry], [undef, %loop]
  %j = add i8 %i, 1
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %loop
exit:
  %r = mul i8 %u, 2
  ret i8 %r
}

define i8 @tgt(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %u = phi i8 [0, %entry], [undef, %loop]
  %j = add i8 %i, 1
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %loop
exit:
  %r = add i8 %u, %u
  ret i8 %r
}
