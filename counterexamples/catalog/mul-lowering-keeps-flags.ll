; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %x = 1
; subject: suite rewrites/multiplies
; seed: 1
; flaw: mul-lowering-keeps-flags

define i2 @src(i2 %x) {
entry:
  %v0 = mul nsw i2 %x, -2
  ret i2 %v0
}

define i2 @tgt(i2 %x) {
entry:
  %v0 = shl nsw i2 %x, 1
  ret i2 %v0
}
