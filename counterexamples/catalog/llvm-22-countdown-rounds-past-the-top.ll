; soundcheck counterexample, format 1
; kind: claim
; claim: %p1 on exit == ((-3 * ((2 + (-1 * (%a0 smin %a1)) + %a1) /u 3)) + %a1)
; witness: %a0 = -15
; witness: %a1 = 15
; steps: 35
; subject: opt print<scalar-evolution>
; seed: 12
; llvm: 22.1.8
; note: Rounding the distance up to a whole step overflows, so LLVM 22 counts no back edge where there are ten.

define void @f(i5 %a0, i5 %a1) {
entry:
  br label %loop1
loop1:
  %p1 = phi i5 [ %a1, %entry ], [ %v4, %loop1 ]
  %v4 = add nsw i5 %p1, -3
  %v5 = icmp sgt i5 %p1, %a0
  br i1 %v5, label %loop1, label %after2
after2:
  ret void
}
