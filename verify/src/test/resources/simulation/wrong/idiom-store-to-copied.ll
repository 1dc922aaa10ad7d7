; The loop changes the last byte of %q before it is copied.
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @src(ptr noalias noundef %p, ptr noalias noundef %q, i64 noundef %n) {
entry:
  %m = add i64 %n, -1
  %z = getelementptr i8, ptr %q, i64 %m
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  store i8 1, ptr %z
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
define void @tgt(ptr noalias noundef %p, ptr noalias noundef %q, i64 noundef %n) {
entry:
  %m = add i64 %n, -1
  %z = getelementptr i8, ptr %q, i64 %m
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  store i8 1, ptr %z
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
