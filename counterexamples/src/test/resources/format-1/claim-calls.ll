; soundcheck counterexample, format 1
; kind: claim
; claim: %"turns so far" in [0,5)
; witness: call returns i1 true (5 times)
; witness: call returns i1 false
; steps: 20
; subject: none
; seed: 0
; origin: more.ll:13 calls

declare i1 @more()

define void @calls() {
entry:
  br label %"the loop"
"the loop":
  %"turns so far" = phi i8 [ 0, %entry ], [ %next, %"the loop" ]
  %next = add i8 %"turns so far", 1
  %c = call i1 @more()
  br i1 %c, label %"the loop", label %exit
exit:
  ret void
}
