; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %x = poison
; subject: none
; seed: 0
; origin: x/keep/pairs.ll:94 src_twice

define i4 @src(i4 %x) {
  %r = freeze i4 %x
  ret i4 %r
}

define i4 @tgt(i4 %x) {
  ret i4 %x
}
