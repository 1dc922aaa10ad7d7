; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %x = undef
; witness: choice 3
; witness: choice 1
; subject: opt --passes instcombine
; seed: 11
; llvm: 22.1.8
; note: The two uses of an undef may differ, so masking it with its negation may leave more than one bit.

define i2 @src(i2 %x) {
entry:
  %v0 = sub i2 0, %x
  %v1 = and i2 %x, %v0
  %v2 = add i2 %v1, 1
  ret i2 %v2
}

define i2 @tgt(i2 %x) {
entry:
  %v0 = sub i2 0, %x
  %v1 = and i2 %x, %v0
  %v2 = add nuw i2 %v1, 1
  ret i2 %v2
}
