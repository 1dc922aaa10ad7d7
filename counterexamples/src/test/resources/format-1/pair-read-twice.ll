; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is undef where the source is one fixed value
; witness: %x = undef
; witness: choice 2
; witness: choice 0
; subject: none
; seed: 0
; origin: more.ll:2 src

define i4 @src(i4 %x) {
  %r = freeze i4 %x
  ret i4 %r
}

define i4 @tgt(i4 %x) {
  ret i4 %x
}
