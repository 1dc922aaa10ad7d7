; soundcheck counterexample, format 1
; kind: claim
; claim: %d has bits ???????0
; witness: %x = undef
; witness: choice 0 (2 times)
; steps: 2
; subject: none
; seed: 0
; origin: x/keep/claims.ll:51 undefs

define i8 @undefs(i8 %x) {
  %d = add i8 %x, %x
  ret i8 %d
}
