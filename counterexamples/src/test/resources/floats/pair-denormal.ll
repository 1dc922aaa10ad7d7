; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0x36A0000000000000
; subject: none
; seed: 0
; origin: fx.ll:21 src_denormal

declare i1 @llvm.is.fpclass.f32(float, i32)

define i1 @src(float noundef %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fcmp oeq float %x, 0.000000e+00
  ret i1 %r
}

define i1 @tgt(float noundef %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 96)
  ret i1 %r
}
