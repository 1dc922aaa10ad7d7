; Each byte of the memset is picked anew, while the source's are a multiple of 257.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @src(ptr noundef %p, i8 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %g = getelementptr i16, ptr %p, i64 %i
  %z = zext i8 %x to i16
  %m = mul i16 %z, 257
  store i16 %m, ptr %g, align 1
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, 2
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr noundef %p, i8 %x) {
entry:
  call void @llvm.memset.p0.i64(ptr %p, i8 %x, i64 4, i1 false)
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, 2
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
