; soundcheck counterexample, format 1
; kind: claim
; claim: %v0 is nuw
; witness: no inputs
; steps: 8
; subject: suite no-wrap/nearby
; seed: 1
; flaw: nowrap-skips-neighbour-flag

define i2 @f() {
entry:
  br label %b1
b1:
  %v0 = phi i2 [ 0, %entry ], [ %v1, %b1 ]
  %v1 = add i2 %v0, -2
  %v2 = add i2 %v0, 1
  br i1 true, label %b1, label %b2
b2:
  ret i2 %v2
}
