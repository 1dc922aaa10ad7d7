; for (i = 0; i < n; i += step), where the addition does not wrap
define void @stride(i64 noundef %n, i64 noundef %step) mustprogress {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  ; claim: %loop backedges == ((-1 + %n) /u %step)
  ; claim: %i: {0,+,%step}<%loop> is nuw
  %next = add nuw i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
