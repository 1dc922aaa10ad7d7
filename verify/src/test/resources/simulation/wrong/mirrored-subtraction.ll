; x - 2x is not 2x - x.

define i8 @src(i8 %x) {
  %d = shl i8 %x, 1
  %r = sub i8 %x, %d
  ret i8 %r
}
define i8 @tgt(i8 %x) {
  %d = shl i8 %x, 1
  %r = sub i8 %d, %x
  ret i8 %r
}
