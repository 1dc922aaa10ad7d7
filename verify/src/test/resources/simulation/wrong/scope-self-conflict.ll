; One store that excludes its own scope covers both a load and a store of the target, which conflict.
!0 = distinct !{!0, !"D"}
!1 = distinct !{!1, !0, !"S"}
!2 = !{!1}
!3 = distinct !{!3, !0, !"T"}
!4 = !{!3}

define void @src(ptr noundef %p) {
  store i8 1, ptr %p, !alias.scope !2, !noalias !2
  ret void
}
define void @tgt(ptr noundef %p) {
  %v = load i8, ptr %p, !alias.scope !2
  store i8 1, ptr %p, !noalias !2
  ret void
}
