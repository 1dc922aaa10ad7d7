; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = <i2 0, i2 -2>
; witness: choice 2
; subject: opt --passes instcombine
; seed: 488022050
; llvm: 22.1.8
; note: Being equal to an undef lane says nothing of a value, and LLVM 22 folds it as if it were zero.

declare <2 x i2> @llvm.ctpop.v2i2(<2 x i2>)

define <2 x i2> @src(<2 x i2> %x) {
entry:
  %v0 = icmp ne <2 x i2> %x, <i2 0, i2 undef>
  %v1 = call <2 x i2> @llvm.ctpop.v2i2(<2 x i2> %x)
  %v2 = select <2 x i1> %v0, <2 x i2> <i2 0, i2 1>, <2 x i2> %v1
  ret <2 x i2> %v2
}

define <2 x i2> @tgt(<2 x i2> %x) {
entry:
  %v0.not = icmp eq <2 x i2> %x, <i2 0, i2 undef>
  %v2 = select <2 x i1> %v0.not, <2 x i2> <i2 0, i2 0>, <2 x i2> <i2 0, i2 1>
  ret <2 x i2> %v2
}
