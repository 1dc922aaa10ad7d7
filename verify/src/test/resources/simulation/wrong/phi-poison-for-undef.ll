; Poison does not refine undef.

define i8 @src(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %u = phi i8 [undef, %entry], [%i, %loop]
  %j = add i8 %i, 1
  %d = icmp eq i8 %j, %n
  br i1 %d, label %exit, label %loop
exit:
  ret i8 %u
}

define i8 @tgt(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %u = phi i8 [poison, %entry], [%i, %loop]
  %j = add i8 %i, 1
  %d = icmp eq i8 %j, %n
  br i1 %d, label %exit, label %loop
exit:
  ret i8 %u
}
