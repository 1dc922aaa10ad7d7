; The memset shares the load's instance of the scope, so the target is UB; each store of the source has a later one.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = distinct !{!0, !"D"}
!1 = distinct !{!1, !0, !"S"}
!2 = !{!1}
!3 = distinct !{!3, !0, !"T"}
!4 = !{!3}

define void @src(ptr noundef %p, i64 noundef %n) {
entry:
  %v = load i8, ptr %p, !alias.scope !2
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 0, ptr %g, !noalias !2
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr noundef %p, i64 noundef %n) {
entry:
  %v = load i8, ptr %p, !alias.scope !2
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false), !noalias !2
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
