; Claims that first fail after 2^28 iterations or more. Each is followed by its verdict.

declare i1 @more()

define void @steps_over_the_limit(i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  ; claim: %loop backedges == (%n /u 4) ; refuted
  %next = add i64 %i, 4
  %go = icmp ule i64 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

define i32 @with_a_checksum_and_a_call() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 1, %entry ], [ %mixed, %loop ]
  ; claim: %i: i32 {0,+,-7}<%loop> is nsw ; refuted
  %shifted = mul i32 %hash, 5
  %mixed = xor i32 %shifted, %i
  %next = add i32 %i, -7
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret i32 %hash
}
