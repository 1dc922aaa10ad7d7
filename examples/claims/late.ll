; for (i = 0; i <= n; i += 4)
define void @stride(i32 noundef %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  ; claim: %i is nsw
  %next = add i32 %i, 4
  %more = icmp ule i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
