; The source declares S in each iteration, the target once: with q = p + 1 only the target is UB.
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = distinct !{!0, !"D"}
!1 = distinct !{!1, !0, !"S"}
!2 = !{!1}
!3 = distinct !{!3, !0, !"T"}
!4 = !{!3}

define void @src(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %g = getelementptr i8, ptr %p, i64 %i
  %h = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %g, !alias.scope !2
  store i8 %v, ptr %h, !noalias !2
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, 2
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr noundef %p, ptr noundef %q) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %g = getelementptr i8, ptr %p, i64 %i
  %h = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %g, !alias.scope !2
  store i8 %v, ptr %h, !noalias !2
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, 2
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
