; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0xH09DF
; witness: %y = 0xH8001
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: A square plus any float is taken never to be -0, as holds of fadd. The fused sum can be negative and too small for a subnormal.

declare half @llvm.fma.f16(half, half, half)
declare i1 @llvm.is.fpclass.f16(half, i32)

define i1 @src(half %x, half %y) {
  %s = call half @llvm.fma.f16(half %x, half %x, half %y)
  %r = call i1 @llvm.is.fpclass.f16(half %s, i32 32)
  ret i1 %r
}

define i1 @tgt(half %x, half %y) {
  ret i1 false
}
