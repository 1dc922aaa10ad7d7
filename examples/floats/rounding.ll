; A sum of floats needs no detour through double: rounding twice is harmless there.
define float @src_narrow(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %s = fadd double %a, %b
  %r = fptrunc double %s to float
  ret float %r
}
define float @tgt_narrow(float %x, float %y) {
  %r = fadd float %x, %y
  ret float %r
}

; Adding zero changes the sign of a negative zero.
define double @src_zero(double %x) {
  %r = fadd double %x, 0.0
  ret double %r
}
define double @tgt_zero(double %x) {
  ret double %x
}
