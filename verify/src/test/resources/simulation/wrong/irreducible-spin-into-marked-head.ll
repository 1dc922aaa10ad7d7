; With %b false and %d true the source goes round h and u for ever, outside the mustprogress loop.
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
define void @src(i1 noundef %a, i1 noundef %b, i1 noundef %d) {
entry:
  br i1 %a, label %h, label %u
h:
  br i1 %b, label %h, label %m, !llvm.loop !0
m:
  br i1 %d, label %u, label %exit
u:
  br label %h
exit:
  ret void
}
define void @tgt(i1 noundef %a, i1 noundef %b, i1 noundef %d) {
entry:
  ret void
}
