; soundcheck counterexample, format 1
; kind: claim
; claim: %plain in [-6,0)
; witness: no inputs
; steps: 14
; subject: opt print<scalar-evolution>
; seed: 0

define i8 @twins() {
entry:
  br label %loop
loop:
  %guarded = phi i8 [ -6, %entry ], [ %guarded.next, %loop ]
  %plain = phi i8 [ -6, %entry ], [ %plain.next, %loop ]
  %guarded.next = add nuw i8 %guarded, 3
  %plain.next = add i8 %plain, 3
  %done = icmp eq i8 %plain, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %plain
}
