; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %x = undef
; witness: choice 0
; witness: choice 1
; subject: opt --passes instcombine
; seed: 11
; llvm: 22.1.8
; note: The two uses of an undef may differ, so masking it with its predecessor may leave bit 0 set.

declare i2 @llvm.cttz.i2(i2, i1)

define i2 @src(i2 %x) {
entry:
  %v0 = sub i2 %x, 1
  %v1 = and i2 %v0, %x
  %v2 = call i2 @llvm.cttz.i2(i2 %v1, i1 false)
  ret i2 %v2
}

define i2 @tgt(i2 %x) {
entry:
  %v0 = add i2 %x, -1
  %v1 = and i2 %v0, %x
  %v2 = call range(i2 1, -1) i2 @llvm.cttz.i2(i2 %v1, i1 false)
  ret i2 %v2
}
