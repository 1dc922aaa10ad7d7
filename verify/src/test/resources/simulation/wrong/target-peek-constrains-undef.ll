; The target returns whether undef is not 0, which may be false.
@a = global i8 0
@b = global i8 0

define i1 @src(i8 noundef %n, i8 noundef %s) {
entry:
  store i8 undef, ptr @a
  br label %loop
loop:
  %i = phi i8 [%s, %entry], [%j, %loop]
  %v = load i8, ptr @a
  store i8 %i, ptr @b
  %j = add i8 %i, 1
  %d = icmp eq i8 %j, %n
  br i1 %d, label %exit, label %loop
exit:
  ret i1 true
}

define i1 @tgt(i8 noundef %n, i8 noundef %s) {
entry:
  store i8 5, ptr @a
  br label %loop
loop:
  %i = phi i8 [%s, %entry], [%j, %loop]
  %v = load i8, ptr @a
  store i8 %i, ptr @b
  %j = add i8 %i, 1
  %m = mul i8 %i, %j
  %z = urem i8 %m, 2
  %t = icmp ult i8 %z, %v
  %d = icmp eq i8 %j, %n
  br i1 %d, label %exit, label %loop
exit:
  %r = icmp ne i8 undef, 0
  ret i1 %r
}
