; From the second iteration on the store is to @b.
@a = global i8 0
@b = global i8 0

define i8 @src(i8 noundef %n) {
entry:
  store i8 0, ptr @b
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %p = phi ptr [@a, %entry], [@b, %loop]
  store i8 1, ptr %p
  %j = add i8 %i, 1
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %loop
exit:
  %r = load i8, ptr @b
  ret i8 %r
}

define i8 @tgt(i8 noundef %n) {
entry:
  store i8 0, ptr @b
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %p = phi ptr [@a, %entry], [@b, %loop]
  store i8 1, ptr %p
  %j = add i8 %i, 1
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %loop
exit:
  ret i8 0
}
