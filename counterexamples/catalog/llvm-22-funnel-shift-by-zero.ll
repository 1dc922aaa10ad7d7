; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %x = <i2 0, i2 0>
; subject: opt --passes instcombine
; seed: 1
; llvm: 22.1.8
; note: A funnel shift by zero yields its first operand. Where only some lanes shift by zero, LLVM 22 shifts those by the whole width.

declare <2 x i2> @llvm.fshl.v2i2(<2 x i2>, <2 x i2>, <2 x i2>)

define <2 x i2> @src(<2 x i2> %x) {
entry:
  %v0 = call <2 x i2> @llvm.fshl.v2i2(<2 x i2> <i2 0, i2 0>, <2 x i2> %x, <2 x i2> <i2 0, i2 1>)
  ret <2 x i2> %v0
}

define <2 x i2> @tgt(<2 x i2> %x) {
entry:
  %v0 = lshr <2 x i2> %x, <i2 -2, i2 1>
  ret <2 x i2> %v0
}
