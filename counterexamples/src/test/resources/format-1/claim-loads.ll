; soundcheck counterexample, format 1
; kind: claim
; claim: %next in [0,12)
; witness: load i8 3 (4 times)
; steps: 26
; subject: none
; seed: 0
; origin: x/keep/claims.ll:11 loads

@g = external global i8

define i8 @loads(ptr %p) {
entry:
  br label %loop
loop:
  %sum = phi i8 [ 0, %entry ], [ %next, %loop ]
  %n = phi i8 [ 0, %entry ], [ %m, %loop ]
  %v = load volatile i8, ptr @g, !range !{i8 0, i8 4}
  %next = add i8 %sum, %v
  store i8 %next, ptr %p
  %m = add i8 %n, 1
  %c = icmp ult i8 %m, 4
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %next
}
