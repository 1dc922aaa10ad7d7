; The source's irreducible cycle may spin, and the target's loop may not.
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = distinct !{!2, !1}
define void @src(i1 noundef %a) {
entry:
  br i1 %a, label %h, label %u
h:
  br label %u
u:
  br label %h
}
define void @tgt(i1 noundef %a) {
entry:
  br label %h
h:
  br label %h, !llvm.loop !0
}
