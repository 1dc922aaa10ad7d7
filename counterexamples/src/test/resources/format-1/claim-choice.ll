; soundcheck counterexample, format 1
; kind: claim
; claim: %f in [78,77)
; witness: %x = 127
; witness: choice 77
; steps: 2
; subject: none
; seed: 0
; origin: more.ll:27 frozen

define i8 @frozen(i8 noundef %x) {
  %f = freeze i8 poison
  ret i8 %f
}
