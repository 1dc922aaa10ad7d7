; The callee sees all bytes set too early.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @f()
define void @src(ptr noundef %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 0, ptr %g
  call void @f()
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr noundef %p, i64 noundef %n) {
entry:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  call void @f()
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
