; The iterations store different values.

define void @src(ptr noundef %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %body]
  %d = icmp eq i64 %i, %n
  br i1 %d, label %exit, label %body
body:
  %q = getelementptr i8, ptr %p, i64 %i
  store i8 1, ptr %q
  %j = add i64 %i, 1
  br label %loop
exit:
  ret void
}

define void @tgt(ptr noundef %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %body]
  %d = icmp eq i64 %i, %n
  br i1 %d, label %exit, label %body
body:
  %q = getelementptr i8, ptr %p, i64 %i
  store i8 2, ptr %q
  %j = add i64 %i, 1
  br label %loop
exit:
  ret void
}
