; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = undef
; witness: choice 1
; subject: suite rewrites/multiplies
; seed: 1
; flaw: mul-lowering-without-freeze

define i3 @src(i3 %x) {
entry:
  %v0 = or i3 %x, 2
  %v1 = mul i3 %v0, 3
  ret i3 %v1
}

define i3 @tgt(i3 %x) {
entry:
  %v0 = or i3 %x, 2
  %shl1 = shl i3 %v0, 1
  %v1 = add i3 %v0, %shl1
  ret i3 %v1
}
