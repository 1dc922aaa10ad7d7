; soundcheck counterexample, format 1
; kind: claim
; claim: %v1 in [1,-2)
; witness: no inputs
; steps: 9
; subject: suite no-wrap/nearby
; seed: 2
; flaw: nowrap-skips-limit-check

define void @f() {
entry:
  br label %b1
b1:
  %v0 = phi i2 [ 0, %entry ], [ %v1, %b1 ]
  %v1 = add i2 %v0, 1
  %v2 = icmp sgt i2 %v1, 0
  br i1 %v2, label %b1, label %b2
b2:
  ret void
}
