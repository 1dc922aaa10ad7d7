; A loop that adds 4 on each of n turns, and two closed forms for it.

define i32 @src(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %next = add i32 %i, 1
  %more = add i32 %sum, 4
  %done = icmp eq i32 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %sum
}

define i32 @tgt(i32 %n) {
  %sum = shl i32 %n, 2
  ret i32 %sum
}

define i32 @src_short(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %next = add i32 %i, 1
  %more = add i32 %sum, 4
  %done = icmp eq i32 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %sum
}

; This one is right for the first 16,383 turns.
define i32 @tgt_short(i32 %n) {
  %wide = shl i32 %n, 2
  %sum = and i32 %wide, 65535
  ret i32 %sum
}
