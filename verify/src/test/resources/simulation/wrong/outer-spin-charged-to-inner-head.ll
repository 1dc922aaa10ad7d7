; The source goes round %outer for ever if %c holds, and the target returns.
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = distinct !{!2, !1}

define void @src(i1 noundef %c, i8 noundef %n) {
entry:
  br label %outer
outer:
  %first = phi i1 [true, %entry], [false, %tail]
  br i1 %first, label %kept, label %inner
kept:
  %k = phi i8 [0, %outer], [%l, %kept]
  %l = add i8 %k, 1
  %e = icmp eq i8 %l, %n
  br i1 %e, label %inner, label %kept
inner:
  %i = phi i8 [0, %outer], [0, %kept], [%j, %inner]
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
  br label %kept
kept:
  %k = phi i8 [0, %entry], [%l, %kept]
  %l = add i8 %k, 1
  %e = icmp eq i8 %l, %n
  br i1 %e, label %exit, label %kept
exit:
  ret void
}
