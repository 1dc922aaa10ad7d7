; Counts in threes up to a 16-bit limit.
define i32 @count(i16 %limit) {
entry:
  %n = zext i16 %limit to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  ; claim: %i is nuw
  ; claim: %loop backedges <= 21844
  ; claim: %i in [0,65532)
  %next = add i32 %i, 3
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}
