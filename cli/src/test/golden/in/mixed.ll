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
define ppc_fp128 @src_float(ppc_fp128 %x) {
  %r = fneg ppc_fp128 %x
  ret ppc_fp128 %r
}
define ppc_fp128 @tgt_float(ppc_fp128 %x) {
  ret ppc_fp128 %x
}
define i8 @src_alone() {
  ret i8 0
}
define i8 @srcloc() {
  ret i8 0
}
