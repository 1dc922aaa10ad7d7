; soundcheck counterexample, format 1
; kind: claim
; claim: %i is nuw
; witness: no inputs
; steps: 129
; subject: none
; seed: 0
; origin: x/keep/claims.ll:41 repeats

define void @repeats() {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %next = add i4 %i, 3
  %c = icmp eq i4 %next, 7
  %d = and i1 %c, false
  br i1 %d, label %exit, label %loop
exit:
  ret void
}
