; A tail call may not access the caller's alloca.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @use(ptr)
define void @src() {
entry:
  %p = alloca [8 x i8]
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 0, ptr %g
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, 8
  br i1 %c, label %loop, label %exit
exit:
  call void @use(ptr %p)
  ret void
}
define void @tgt() {
entry:
  %p = alloca [8 x i8]
  tail call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, 8
  br i1 %c, label %loop, label %exit
exit:
  call void @use(ptr %p)
  ret void
}
