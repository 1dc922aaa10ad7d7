; Only the target's endless loop is undefined.
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}

define void @src(i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @tgt(i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
