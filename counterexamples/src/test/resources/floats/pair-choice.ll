; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0.000000e+00
; witness: choice 1
; subject: none
; seed: 0
; origin: fx.ll:14 src_choice

define double @src(double noundef %x) {
  ret double 0.000000e+00
}

define double @tgt(double noundef %x) {
  %r = fadd nsz double 0.000000e+00, 0.000000e+00
  ret double %r
}
