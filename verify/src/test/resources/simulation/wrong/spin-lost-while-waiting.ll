; The source may loop for ever, where the target's loop must make progress.

define void @src(i1 noundef %c, i8 noundef %n) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %i = phi i8 [0, %outer], [%j, %inner]
  %j = add i8 %i, 1
  %d = icmp eq i8 %j, %n
  br i1 %d, label %tail, label %inner, !llvm.loop !0
tail:
  br i1 %c, label %outer, label %exit
exit:
  ret void
}

define void @tgt(i1 noundef %c, i8 noundef %n) {
entry:
  br label %tail
tail:
  br i1 %c, label %tail, label %exit, !llvm.loop !2
exit:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = distinct !{!2, !1}
