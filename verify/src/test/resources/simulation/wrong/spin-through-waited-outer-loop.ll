; With %b false the source goes round its unmarked outer loop for ever, and the target round a mustprogress loop, which is UB.
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
define void @src(i1 noundef %b) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %b, label %inner, label %latch, !llvm.loop !0
latch:
  br label %outer
}
define void @tgt(i1 noundef %b) {
entry:
  br label %inner
inner:
  br label %inner, !llvm.loop !0
}
