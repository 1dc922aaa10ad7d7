; soundcheck counterexample, format 1
; kind: claim
; claim: %d in [4,3)
; witness: %x = undef
; witness: choice 1
; witness: choice 17
; steps: 2
; subject: none
; seed: 0
; origin: more.ll:22 undefs

define i8 @undefs(i8 %x) {
  %d = add i8 %x, %x
  ret i8 %d
}
