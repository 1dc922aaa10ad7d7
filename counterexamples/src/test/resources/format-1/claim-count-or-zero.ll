; soundcheck counterexample, format 1
; kind: claim
; claim: %loop backedges == %n or 0
; witness: %n = 127
; steps: 383
; subject: none
; seed: 0
; origin: x/keep/claims.ll:62 forms

define i8 @forms(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %c = icmp ult i8 %next, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %i
}
