; Each iteration loads what the one before it stored.

define i8 @src(ptr noundef %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %j = add i64 %i, 1
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %p, i64 %j
  %v = load i8, ptr %a
  store i8 1, ptr %b
  %d = icmp eq i64 %i, %n
  br i1 %d, label %exit, label %loop
exit:
  ret i8 %v
}

define i8 @tgt(ptr noundef %p, i64 noundef %n) {
entry:
  %a = getelementptr i8, ptr %p, i64 %n
  %v = load i8, ptr %a
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %j = add i64 %i, 1
  %b = getelementptr i8, ptr %p, i64 %j
  store i8 1, ptr %b
  %d = icmp eq i64 %i, %n
  br i1 %d, label %exit, label %loop
exit:
  ret i8 %v
}
