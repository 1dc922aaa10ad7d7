; %q may be %p, where the target's memory is stale.

define i8 @src(ptr noundef %p, i64 noundef %k, i8 noundef %n) {
entry:
  %q = getelementptr i8, ptr %p, i64 %k
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %v = load i8, ptr %q
  store i8 %i, ptr %p
  %j = add i8 %i, 1
  %d = icmp eq i8 %j, %n
  br i1 %d, label %exit, label %loop
exit:
  ret i8 %v
}

define i8 @tgt(ptr noundef %p, i64 noundef %k, i8 noundef %n) {
entry:
  %q = getelementptr i8, ptr %p, i64 %k
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %v = load i8, ptr %q
  %j = add i8 %i, 1
  %d = icmp eq i8 %j, %n
  br i1 %d, label %exit, label %loop
exit:
  store i8 %i, ptr %p
  ret i8 %v
}
