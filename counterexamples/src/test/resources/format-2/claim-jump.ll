; soundcheck counterexample, format 2
; kind: claim
; claim: %loop backedges <= 700000000
; witness: %n = 2147483640
; witness: jump 715827871 iterations after 25 steps
; steps: 29
; subject: none
; seed: 0

define void @count(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 3
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
