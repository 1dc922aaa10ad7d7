; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %v = <i8 -1, i8 2>
; subject: none
; seed: 0
; origin: x/keep/big.ll:2 src

target datalayout = "E"

define i8 @src(<2 x i8> noundef %v) {
  %b = bitcast <2 x i8> %v to i16
  %r = trunc i16 %b to i8
  ret i8 %r
}

define i8 @tgt(<2 x i8> noundef %v) {
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}
