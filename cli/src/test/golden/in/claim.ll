define i8 @low(i8 %x) {
  %r = and i8 %x, 3
  ; claim: %r in [0,4)
  ret i8 %r
}
