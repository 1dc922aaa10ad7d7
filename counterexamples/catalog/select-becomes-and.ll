; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %c = false
; witness: %y = poison
; subject: none
; seed: 0
; note: A select hides poison in the arm that it does not choose, and an and does not.

define i1 @src(i1 %c, i1 %y) {
  %r = select i1 %c, i1 %y, i1 false
  ret i1 %r
}

define i1 @tgt(i1 %c, i1 %y) {
  %r = and i1 %c, %y
  ret i1 %r
}
