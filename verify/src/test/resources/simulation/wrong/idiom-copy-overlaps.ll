; With p = q + 1 the loop repeats the first byte, and memmove does not.
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

define void @src(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  %h = getelementptr inbounds i8, ptr %q, i64 %i
  %v = load i8, ptr %h
  store i8 %v, ptr %g
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
