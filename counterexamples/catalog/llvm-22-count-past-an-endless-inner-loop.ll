; soundcheck counterexample, format 1
; kind: claim
; claim: %b1 backedges == ((-2 + %x) /u 2)
; witness: %x = 3
; steps: 14
; subject: opt print<scalar-evolution>
; seed: 12
; llvm: 22.1.8
; note: The count is wrong only where the counter would overflow, but an inner loop that never ends can come first.

define void @f(i3 %x) {
entry:
  br label %b1
b1:
  %v0 = phi i3 [ 0, %entry ], [ %v2, %b3 ]
  br label %b2
b2:
  %v1 = icmp sge i3 0, %v0
  br i1 %v1, label %b3, label %b2
b3:
  %v2 = add nsw i3 %v0, 2
  %v3 = sext i3 %v2 to i4
  %v4 = trunc i4 %v3 to i3
  %v5 = icmp ne i3 %v4, %x
  br i1 %v5, label %b1, label %b4
b4:
  ret void
}
