; The memset gains a type.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
!0 = !{!"r"}
!1 = !{!"a", !0}
!2 = !{!1, !1, i64 0}
!3 = !{!"b", !0}
!4 = !{!3, !3, i64 0}
!5 = !{i64 0, i64 1, !2}

define void @src(ptr noundef %p, i64 noundef %n) {
entry:
  store i8 1, ptr %p, !tbaa !4
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 0, ptr %g
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr noundef %p, i64 noundef %n) {
entry:
  store i8 1, ptr %p, !tbaa !4
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false), !tbaa !2
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
