; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = undef
; witness: choice 18048
; witness: choice 50816
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: pow(x, 2) becomes x * x, which uses x twice. If x is undef, the product can be negative.

declare half @llvm.pow.f16(half, half)

define half @src(half %x) {
  %r = call half @llvm.pow.f16(half %x, half 0xH4000)
  ret half %r
}

define half @tgt(half %x) {
  %r = fmul half %x, %x
  ret half %r
}
