; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0xH8000
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: This mode flushes denormals to +0, and canonicalize is taken never to give -0 in it. A zero is no denormal, and keeps its sign.

declare half @llvm.canonicalize.f16(half)

define half @src(half %x) "denormal-fp-math"="positive-zero,positive-zero" {
  %c = call half @llvm.canonicalize.f16(half %x)
  %r = fadd half %c, 0xH0000
  ret half %r
}

define half @tgt(half %x) "denormal-fp-math"="positive-zero,positive-zero" {
  %c = call half @llvm.canonicalize.f16(half %x)
  ret half %c
}
