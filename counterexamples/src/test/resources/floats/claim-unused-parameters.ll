; soundcheck counterexample, format 1
; kind: claim
; claim: %d in [0,8)
; witness: %x = -1
; steps: 2
; subject: none
; seed: 0
; origin: u.ll:2 unused

define i8 @unused(float noundef nofpclass(zero) %f, i8 %x, <2 x double> %"é") {
  %d = and i8 %x, 15
  ret i8 %d
}
