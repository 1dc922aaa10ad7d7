; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: no inputs
; subject: opt --passes instcombine
; seed: 11
; llvm: 22.1.8
; note: Where neither lane width divides the other, LLVM 22 folds a constant bitcast to the wrong bits.

define <2 x i3> @src() {
entry:
  %v0 = bitcast <3 x i2> <i2 0, i2 0, i2 1> to <2 x i3>
  ret <2 x i3> %v0
}

define <2 x i3> @tgt() {
entry:
  ret <2 x i3> <i3 0, i3 0>
}
