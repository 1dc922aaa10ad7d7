define i8 @kept(i8 %x) {
  %r = xor i8 %x, 0
  ret i8 %r
}
define i8 @removed() {
  ret i8 1
}
