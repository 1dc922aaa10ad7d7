; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0xFFF4000020000000
; witness: choice 0 (2 times)
; subject: none
; seed: 0
; origin: fx.ll:1 src_payload

declare float @llvm.canonicalize.f32(float)

define float @src(float noundef %x) {
  %bits = bitcast float %x to i32
  %is = icmp eq i32 %bits, -6291455
  %r = select i1 %is, float %x, float 0.000000e+00
  ret float %r
}

define float @tgt(float noundef %x) {
  %bits = bitcast float %x to i32
  %is = icmp eq i32 %bits, -6291455
  %q = call float @llvm.canonicalize.f32(float %x)
  %r = select i1 %is, float %q, float 0.000000e+00
  ret float %r
}
