; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0xH7C01
; witness: call returns
; witness: choice 0 (2 times)
; witness: choice 1
; witness: choice 0 (2 times)
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: The outer minimum now reads the original NaN, and may return a payload that the inner one dropped, as its other use can see.

declare half @llvm.minimum.f16(half, half)
declare void @use(half)

define half @src(half %x) {
  %m = call half @llvm.minimum.f16(half %x, half 0xH4000)
  call void @use(half %m)
  %r = call half @llvm.minimum.f16(half %m, half 0xH3C00)
  ret half %r
}

define half @tgt(half %x) {
  %m = call half @llvm.minimum.f16(half %x, half 0xH4000)
  call void @use(half %m)
  %r = call half @llvm.minimum.f16(half %x, half 0xH3C00)
  ret half %r
}
