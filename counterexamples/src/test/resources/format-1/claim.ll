; soundcheck counterexample, format 1
; kind: claim
; claim: %i in [0,65532)
; witness: %limit = -1
; steps: 65538
; subject: none
; seed: 0
; origin: examples/claims/counter.ll:10 count

define void @count(i16 %limit) {
entry:
  %n = zext i16 %limit to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 3
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
