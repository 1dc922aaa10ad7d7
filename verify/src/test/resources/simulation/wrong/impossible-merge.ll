; The block %dead is never reached, so the source returns 0.

define i8 @src(i1 noundef %a, i1 noundef %b) {
entry:
  %na = xor i1 %a, true
  %x = and i1 %a, %b
  %y = and i1 %na, %b
  br i1 %a, label %l, label %r
l:
  br i1 %b, label %l2, label %exit
l2:
  br i1 %x, label %exit, label %dead
r:
  br i1 %b, label %r2, label %exit
r2:
  br i1 %y, label %exit, label %dead
dead:
  unreachable
exit:
  ret i8 0
}

define i8 @tgt(i1 noundef %a, i1 noundef %b) {
  ret i8 1
}
