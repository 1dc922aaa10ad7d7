; soundcheck counterexample, format 1
; kind: claim
; claim: %b in [0,1)
; witness: choice 0
; witness: choice 1
; steps: 4
; subject: none
; seed: 0
; origin: c.ll:67 chosen

define void @chosen() {
  %nan = fdiv float 0.000000e+00, 0.000000e+00
  %zero = fadd nsz float 0.000000e+00, 0.000000e+00
  %b = bitcast float %zero to i32
  ret void
}
