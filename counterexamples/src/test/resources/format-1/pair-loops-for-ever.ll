; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target loops for ever where the source returns
; witness: %x = 3
; subject: none
; seed: 0
; origin: x/keep/pairs.ll:108 src_spins

define i8 @src(i8 noundef %x) {
  ret i8 0
}

define i8 @tgt(i8 noundef %x) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %x, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %done = icmp eq i8 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i8 0
}
