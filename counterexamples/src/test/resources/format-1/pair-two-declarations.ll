; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target has undefined behaviour where the source has none
; witness: %x = 0
; witness: call returns i2 poison
; subject: none
; seed: 0
; origin: x/small/a.src.ll:3 gains

declare i2 @g(i2)

define void @src(i2 %x) {
entry:
  %r = call i2 @g(i2 %x)
  ret void
}

define void @tgt(i2 %x) {
entry:
  %r = call noundef i2 @g(i2 %x)
  ret void
}
