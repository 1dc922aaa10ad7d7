; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = <i2 1, i2 0>
; witness: choice 1
; subject: opt --passes instcombine
; seed: 488022050
; llvm: 22.1.8
; note: The two bounds are merged into undef, which may be larger than the bound that it replaced.

declare <2 x i2> @llvm.umin.v2i2(<2 x i2>, <2 x i2>)

define <2 x i2> @src(<2 x i2> %x) {
entry:
  %v0 = call <2 x i2> @llvm.umin.v2i2(<2 x i2> %x, <2 x i2> <i2 0, i2 1>)
  %v1 = call <2 x i2> @llvm.umin.v2i2(<2 x i2> %v0, <2 x i2> <i2 undef, i2 0>)
  ret <2 x i2> %v1
}

define <2 x i2> @tgt(<2 x i2> %x) {
entry:
  %v1 = call <2 x i2> @llvm.umin.v2i2(<2 x i2> %x, <2 x i2> <i2 undef, i2 0>)
  ret <2 x i2> %v1
}
