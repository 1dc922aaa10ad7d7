; The store to %q may be overwritten in the source only.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i8 @src(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  store i8 1, ptr %q
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 0, ptr %g
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i8 0
}
define i8 @tgt(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  store i8 1, ptr %q
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i8 0
}
