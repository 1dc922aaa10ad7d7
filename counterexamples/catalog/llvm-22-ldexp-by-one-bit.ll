; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0xH4680
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: An exponent is signed, so i1 true is -1, as LLVM's own constant folder has it. The fold to a product reads it as 1.

declare half @llvm.ldexp.f16.i1(half, i1)

define half @src(half %x) {
  %r = call half @llvm.ldexp.f16.i1(half %x, i1 true)
  ret half %r
}

define half @tgt(half %x) {
  %r = fmul half %x, 0xH4000
  ret half %r
}
