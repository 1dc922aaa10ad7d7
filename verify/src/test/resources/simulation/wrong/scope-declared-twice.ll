; The target's load and store are of one scope, with no loop, and touch one byte.
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = distinct !{!0, !"D"}
!1 = distinct !{!1, !0, !"S"}
!2 = !{!1}
!3 = distinct !{!3, !0, !"T"}
!4 = !{!3}

define i8 @src(ptr noundef %p) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %p, !alias.scope !2
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  store i8 1, ptr %p, !noalias !4
  ret i8 %v
}
define i8 @tgt(ptr noundef %p) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %p, !alias.scope !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 1, ptr %p, !noalias !2
  ret i8 %v
}
