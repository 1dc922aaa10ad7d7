define i8 @tgt_first(i8 %x) {
  ret i8 %x
}
define i8 @src_first(i8 %x) {
  %r = or i8 %x, 0
  ret i8 %r
}
define i8 @src2(i8 %x, i16 %y) {
  %s = add i8 %x, %y
  ret i8 %s
}
define i8 @tgt2(i8 %x, i16 %y) {
  ret i8 %x
}
define float @src_float(float %x) {
  %r = fneg float %x
  ret float %r
}
define float @tgt_float(float %x) {
  ret float %x
}
define i8 @src_alone() {
  ret i8 0
}
define i8 @srcloc() {
  ret i8 0
}
