; An iteration may write the place that is loaded.

define i8 @src(ptr noundef %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %v = load i8, ptr %p
  %q = getelementptr i8, ptr %p, i64 %i
  store i8 1, ptr %q
  %j = add i64 %i, 1
  %d = icmp eq i64 %i, %n
  br i1 %d, label %exit, label %loop
exit:
  ret i8 %v
}

define i8 @tgt(ptr noundef %p, i64 noundef %n) {
entry:
  %v = load i8, ptr %p
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %q = getelementptr i8, ptr %p, i64 %i
  store i8 1, ptr %q
  %j = add i64 %i, 1
  %d = icmp eq i64 %i, %n
  br i1 %d, label %exit, label %loop
exit:
  ret i8 %v
}
