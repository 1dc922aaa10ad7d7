; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = -1
; subject: none
; seed: 0
; origin: x/keep/pairs.ll:101 src_solver

define i32 @src(i32 noundef %x) {
  %r = or i32 undef, %x
  ret i32 %r
}

define i32 @tgt(i32 noundef %x) {
  ret i32 0
}
