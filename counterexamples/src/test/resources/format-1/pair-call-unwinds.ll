; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target has undefined behaviour where the source has none
; witness: %x = 0
; witness: call unwinds
; subject: none
; seed: 0
; origin: x/keep/pairs.ll:8 src_unwinds

declare void @mayThrow() willreturn

define i8 @src(i8 noundef %x) {
  call void @mayThrow()
  %r = udiv i8 1, %x
  ret i8 %r
}

define i8 @tgt(i8 noundef %x) {
  %r = udiv i8 1, %x
  call void @mayThrow()
  ret i8 %r
}
