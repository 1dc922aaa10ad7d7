; The target's load gains a type that the store may not have.
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}

define i8 @src(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %q, !tbaa !3
  %a = load i8, ptr %p
  ret i8 %a
}

define i8 @tgt(ptr noundef %p, ptr noundef %q) {
  %a = load i8, ptr %p, !tbaa !4
  store i8 1, ptr %q, !tbaa !3
  ret i8 %a
}
