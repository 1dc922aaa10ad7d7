; The source may spin, and the target's loop, named as a preheader, may not.
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = distinct !{!2, !1}
define void @src(i1 noundef %b) {
entry:
  br label %l
l:
  br label %l
}
define void @tgt(i1 noundef %b) {
entry:
  br label %l.preheader
l.preheader:
  br label %l.preheader, !llvm.loop !0
}
