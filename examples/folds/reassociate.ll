; Wrong: the constants are summed, and nsw stays although their sum overflows.
define i8 @src(i8 %x) {
  %a = add nsw i8 %x, 100
  %r = add nsw i8 %a, 100
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  %r = add nsw i8 %x, -56
  ret i8 %r
}
