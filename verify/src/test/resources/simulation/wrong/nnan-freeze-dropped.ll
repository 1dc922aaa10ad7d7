; The target's sum is poison for a NaN.

define float @src(float noundef %x, float noundef %y) {
  %r = fadd nnan float %x, %y
  %f = freeze float %r
  ret float %f
}

define float @tgt(float noundef %x, float noundef %y) {
  %r = fadd nnan float %x, %y
  ret float %r
}
