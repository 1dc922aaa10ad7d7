; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0xHFE01
; witness: choice 1 (2 times)
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: fabs clears the sign of a NaN too, but the fpext that now comes last may give a NaN either sign.

declare float @llvm.fabs.f32(float)
declare half @llvm.fabs.f16(half)

define float @src(half %x) {
  %w = fpext half %x to float
  %r = call float @llvm.fabs.f32(float %w)
  ret float %r
}

define float @tgt(half %x) {
  %1 = call half @llvm.fabs.f16(half %x)
  %r = fpext half %1 to float
  ret float %r
}
