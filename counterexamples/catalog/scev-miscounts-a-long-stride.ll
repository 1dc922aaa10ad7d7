; soundcheck counterexample, format 1
; kind: claim
; claim: %loop backedges == 0
; witness: no inputs
; steps: 12
; subject: opt print<scalar-evolution>
; seed: 0

define void @long_stride() {
entry:
  br label %loop
loop:
  %level = phi i8 [ 126, %entry ], [ %lower, %down ]
  %high = icmp sgt i8 %level, -20
  br i1 %high, label %down, label %exit
down:
  %lower = add nsw i8 %level, -127
  br label %loop
exit:
  ret void
}
