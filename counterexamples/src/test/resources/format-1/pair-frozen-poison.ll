; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: choice 5
; witness: choice 2
; subject: none
; seed: 0
; origin: x/keep/pairs.ll:85 src_freezes_poison

define i1 @src() {
  ret i1 false
}

define i1 @tgt() {
  %f = freeze <2 x i4> poison
  %b = bitcast <2 x i4> %f to i8
  %r = icmp eq i8 %b, 37
  ret i1 %r
}
