; The two instances of the source become one.
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = distinct !{!0, !"D"}
!1 = distinct !{!1, !0, !"S"}
!2 = !{!1}
!3 = distinct !{!3, !0, !"T"}
!4 = !{!3}

define void @src(ptr noundef %p, ptr noundef %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %p, !alias.scope !2
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  store i8 1, ptr %q, !noalias !4
  ret void
}
define void @tgt(ptr noundef %p, ptr noundef %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %p, !alias.scope !2
  store i8 1, ptr %q, !noalias !2
  ret void
}
