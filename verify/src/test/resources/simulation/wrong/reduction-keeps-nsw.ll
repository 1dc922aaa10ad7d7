; A lane's sum may overflow where the source's does not.
declare i8 @llvm.vector.reduce.add.v2i8(<2 x i8>)
define i8 @src(ptr noundef %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %s = phi i8 [0, %entry], [%t, %loop]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  %x = load i8, ptr %g
  %t = add nsw i8 %s, %x
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, 100
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %t
}
define i8 @tgt(ptr noundef %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %v = phi <2 x i8> [zeroinitializer, %entry], [%w, %loop]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  %x = load <2 x i8>, ptr %g, align 1
  %w = add nsw <2 x i8> %v, %x
  %j = add nuw nsw i64 %i, 2
  %c = icmp ne i64 %j, 100
  br i1 %c, label %loop, label %exit
exit:
  %r = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %w)
  ret i8 %r
}
