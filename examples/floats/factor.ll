; Factoring is wrong in IEEE 754, but these flags license it.
define float @src(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul reassoc nsz float %x, %z
  %b = fmul reassoc nsz float %y, %z
  %r = fadd reassoc nsz float %a, %b
  ret float %r
}
define float @tgt(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz float %x, %y
  %r = fmul reassoc nsz float %s, %z
  ret float %r
}
