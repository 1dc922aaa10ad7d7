; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0xH0000
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: The result is at least 1 however the signaling NaN is taken. The two constants are folded to a quiet NaN, which is then ignored.

declare half @llvm.maxnum.f16(half, half)

define half @src(half %x) {
  %m = call half @llvm.maxnum.f16(half %x, half 0xH7C01)
  %r = call half @llvm.maxnum.f16(half %m, half 0xH3C00)
  ret half %r
}

define half @tgt(half %x) {
  ret half %x
}
