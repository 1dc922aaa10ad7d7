; soundcheck counterexample, format 1
; kind: claim
; claim: %v2: i2 {1,+,1}<%b1> is nuw
; witness: no inputs
; steps: 19
; subject: opt print<scalar-evolution>
; seed: 320413015
; llvm: 16.0.6
; note: Only the twin %v3 has a flag, and its poison harms nothing. LLVM 16 and 22 put flags on the recurrence of %v2 all the same.

define i2 @f() {
entry:
  br label %b1
b1:
  %v0 = phi i2 [ 0, %entry ], [ %v2, %b1 ]
  %v1 = phi i2 [ 0, %entry ], [ %v3, %b1 ]
  %v2 = add i2 %v0, 1
  %v3 = add nsw i2 %v1, 1
  %v4 = icmp uge i2 %v0, -1
  br i1 %v4, label %b2, label %b1
b2:
  ret i2 %v1
}
