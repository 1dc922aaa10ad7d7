; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = undef
; witness: choice 3
; subject: opt --passes instcombine
; seed: 11
; llvm: 22.1.8
; note: The two uses of an undef may differ, so joining it with its successor may give zero.

declare i2 @llvm.umax.i2(i2, i2)

define i2 @src(i2 %x) {
entry:
  %v0 = add i2 %x, 1
  %v1 = or i2 %v0, %x
  %v2 = call i2 @llvm.umax.i2(i2 1, i2 %v1)
  ret i2 %v2
}

define i2 @tgt(i2 %x) {
entry:
  %v0 = add i2 %x, 1
  %v1 = or i2 %v0, %x
  ret i2 %v1
}
