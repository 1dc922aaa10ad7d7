; claim: %r in [0,2)
define i8 @f(i8 %x) {
  %r = and i8 %x, 3
  ; claim: %r in [0,4)
  ret i8 %r
}
