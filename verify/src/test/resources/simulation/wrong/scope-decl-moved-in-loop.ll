; The target's load and store are of one instance and touch one byte; in the source a declaration parts them.
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = distinct !{!0, !"D"}
!1 = distinct !{!1, !0, !"S"}
!2 = !{!1}
!3 = distinct !{!3, !0, !"T"}
!4 = !{!3}

define void @src(ptr noundef %p) {
entry:
  br label %loop
loop:
  %v = load i8, ptr %p, !alias.scope !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 1, ptr %p, !noalias !2
  br i1 false, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr noundef %p) {
entry:
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %p, !alias.scope !2
  store i8 1, ptr %p, !noalias !2
  br i1 false, label %loop, label %exit
exit:
  ret void
}
