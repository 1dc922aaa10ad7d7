; soundcheck counterexample, format 1
; kind: claim
; claim: %4 in [0,7)
; witness: %0 = -1
; steps: 2
; subject: none
; seed: 0
; origin: x/small/c.ll:5 numbered

define void @numbered(i8 %0) {
  %"4" = and i8 %0, 7
  ret void
}
