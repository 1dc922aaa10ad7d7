; Loops whose step is an argument. Each claim is followed by its verdict.

declare i1 @more()
declare void @llvm.assume(i1)

define void @stays_positive(i64 noundef %start, i64 noundef %step) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %start, %entry ], [ %next, %loop ]
  %positive = icmp sgt i64 %i, 0
  call void @llvm.assume(i1 %positive)
  ; claim: %i: {%start,+,%step}<%loop> is nsw ; proved
  ; claim: %i: {%start,+,%step}<%loop> is nuw ; refuted
  %next = add i64 %i, %step
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

define void @extended(i16 noundef %start, i16 noundef %step) {
entry:
  br label %loop
loop:
  %i = phi i16 [ %start, %entry ], [ %next, %loop ]
  %wide = zext i16 %i to i32
  ; claim: %wide == {(zext i16 %start to i32),+,(zext i16 %step to i32)}<%loop> ; proved
  ; claim: %wide == {(zext i16 %start to i32),+,(sext i16 %step to i32)}<%loop> ; refuted
  %next = add nuw i16 %i, %step
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; The step is subtracted, and the count needs the invariant that the phi has not wrapped.
define void @counts_down(i64 noundef %n, i64 noundef %step) {
entry:
  %moves = icmp ne i64 %step, 0
  call void @llvm.assume(i1 %moves)
  br label %loop
loop:
  %left = phi i64 [ %n, %entry ], [ %next, %loop ]
  ; claim: %loop backedges == (%n /u %step) ; proved
  ; claim: %left on exit == (%n + (-1 * ((%n /u %step) * %step))) ; proved
  ; claim: %loop backedges == ((-1 + %n) /u %step) ; refuted
  %next = sub i64 %left, %step
  %go = icmp uge i64 %left, %step
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
