; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = <i1 true>
; subject: opt --passes instcombine
; seed: 488022050
; llvm: 22.1.8
; note: The product of one sign-extended lane is that lane, and LLVM 22 zero-extends it.

declare i2 @llvm.vector.reduce.mul.v1i2(<1 x i2>)

define i2 @src(<1 x i1> %x) {
entry:
  %v0 = sext <1 x i1> %x to <1 x i2>
  %v1 = call i2 @llvm.vector.reduce.mul.v1i2(<1 x i2> %v0)
  ret i2 %v1
}

define i2 @tgt(<1 x i1> %x) {
entry:
  %0 = extractelement <1 x i1> %x, i64 0
  %v1 = zext i1 %0 to i2
  ret i2 %v1
}
