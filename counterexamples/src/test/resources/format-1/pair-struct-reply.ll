; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %s = { i128 170141183460469231731687303715884105727, <2 x i1> <i1 false, i1 false> }
; witness: call returns { i8, i1 } { i8 0, i1 true }
; subject: none
; seed: 0
; origin: x/keep/pairs.ll:45 src_struct

declare { i8, i1 } @both()

define i128 @src({ i128, <2 x i1> } %s) {
  %p = call { i8, i1 } @both()
  %f = extractvalue { i8, i1 } %p, 1
  %v = extractvalue { i128, <2 x i1> } %s, 0
  %a = add i128 %v, 1
  %r = select i1 %f, i128 %a, i128 0
  ret i128 %r
}

define i128 @tgt({ i128, <2 x i1> } %s) {
  %p = call { i8, i1 } @both()
  %f = extractvalue { i8, i1 } %p, 1
  %v = extractvalue { i128, <2 x i1> } %s, 0
  %a = add nsw i128 %v, 1
  %r = select i1 %f, i128 %a, i128 0
  ret i128 %r
}
