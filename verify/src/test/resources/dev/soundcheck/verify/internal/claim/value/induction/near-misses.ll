; Each claim is followed by whether it is true. The types are narrow, so that a false claim
; has a short execution that breaks it, and every query is quick.

declare i1 @more()
declare i4 @same(i4 returned)
declare void @llvm.assume(i1)

define void @values_of_a_counter(i4 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %next = add i4 %i, 1
  %even = shl i4 %i, 1
  %go = icmp ne i4 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  ret void
  ; claim: %n in [1,0) ; false
  ; claim: %i in [0,15) ; false
  ; claim: %i in [1,0) ; false
  ; claim: %i in empty-set ; false
  ; claim: %even has bits ???0 ; true
  ; claim: %even has bits 0??0 ; false
  ; claim: %even has bits ???1 ; false
  ; claim: %i is nsw ; false
  ; claim: %next is nuw ; false
  ; claim: %even == {0,+,2}<%loop> ; true
  ; claim: %even == {0,+,1}<%loop> ; false
  ; claim: %i == (%i /u %n) ; false
  ; claim: %i == (%n umin_seq %i) ; false
  ; claim: %next on exit == %n ; true
  ; claim: %i on exit == %n ; false
}

define void @flags_and_counts(i4 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %next = add i4 %i, 1
  %go = icmp ne i4 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  ret void
  ; claim: %i: i4 {0,+,1}<%loop> is nuw ; true
  ; claim: %i: i4 {0,+,1}<%loop> is nsw ; false
  ; claim: %i: i4 {-8,+,1}<%loop> is nuw ; false
  ; claim: %i: i4 {0,+,2}<%loop> is nw ; false
  ; claim: %i: i4 {-1,+,-1}<%loop> is nusw ; true
  ; claim: %i: i4 {-2,+,-1}<%loop> is nusw ; false
  ; claim: %loop: i4 {0,+,1}<%loop> is nsw ; false
  ; claim: %loop backedges <= 14 ; false
  ; claim: %loop backedges == (-1 + %n) ; true
  ; claim: %loop backedges == 15 ; false
  ; claim: %loop backedges == 15 or 0 ; false
  ; claim: %loop backedges == 3 if %n eq 4 ; true
  ; claim: %loop backedges == 3 if %n ne 4 ; false
  ; claim: %loop backedges == 15 if i4 {0,+,1}<%loop> is nuw ; false
  ; claim: %loop trips multiple of 2 ; false
  ; claim: %loop trips multiple of 3 ; false
}

define void @sums_and_products(i4 noundef %x) {
  %bit = and i4 %x, 1
  %four = and i4 %x, 4
  %minus = or i4 %x, -2
  %none = add nuw i4 -1, -1
  %low = and i4 %x, 3
  ret void
  ; claim: %low: (%low + 12) is nuw ; true
  ; claim: %low: (%low + 13) is nuw ; false
  ; claim: %low: (%low + 5) is nsw ; false
  ; claim: %low: (%low * 6) is nuw ; false
  ; claim: %low: (%low * 3) is nsw ; false
  ; claim: %low: (%low + %bit + 11) is nuw ; true
  ; claim: %low: (%low + %bit + 12) is nuw ; false
  ; claim: %low: (%low + %bit + 4) is nsw ; false
  ; claim: %low: (%minus + %minus + %minus) is nsw ; true
  ; claim: %low: (%minus + %minus + %minus) is nuw ; false
  ; claim: %low: (%four * %four * %four) is nuw ; false
  ; claim: %low: (%low * %low * 2) is nuw ; false
  ; claim: %low: (%low * %low * %bit) is nsw ; false
  ; claim: %low == (0 umin_seq %none) ; false
  ; claim: %low == (1 umin_seq %none) ; true
}

; The loop runs 7 times, which its two-bit ghost counter takes for 3.
define void @more_iterations_than_any_phi_counts() {
entry:
  br label %loop
loop:
  %low = phi i2 [ 0, %entry ], [ %next, %loop ]
  %high = phi i1 [ false, %entry ], [ %carried, %loop ]
  %next = add i2 %low, 1
  %carry = icmp eq i2 %next, 0
  %carried = or i1 %high, %carry
  %third = icmp eq i2 %low, 2
  %stop = and i1 %high, %third
  br i1 %stop, label %exit, label %loop
exit:
  ret void
  ; claim: %low == {0,+,1}<%loop> ; true
  ; claim: %high in [0,1) ; false
  ; claim: %loop trips multiple of 3 ; false
  ; claim: %loop backedges <= i2 3 ; false
}

define void @leaves_at_once_or_after_three(i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i4 [ 1, %entry ], [ %added, %loop ]
  %next = add i4 %i, 1
  %added = add i4 %sum, %i
  %down = sub i4 0, %i
  %below = icmp ult i4 %i, 3
  %go = and i1 %c, %below
  br i1 %go, label %loop, label %exit
exit:
  %last = add i4 %sum, 0
  ret void
  ; claim: %i is nuw ; true
  ; claim: %down is nuw ; false
  ; claim: %loop backedges == 3 or 0 ; true
  ; claim: %loop backedges == 3 ; false
  ; claim: %sum == {1,+,0,+,1}<%loop> ; true
  ; claim: %sum == {1,+,0,+,2}<%loop> ; false
  ; claim: %sum in [1,4) ; false
  ; claim: %last in [1,2) ; false
  ; claim: %last in [4,5) ; false
}

define void @steps_that_have_no_closed_form() {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %two, %left ], [ %three, %right ]
  %j = phi i4 [ 0, %entry ], [ %k, %left ], [ %k, %right ]
  %c = call noundef i1 @more()
  %step = zext i1 %c to i4
  %k = add i4 %j, %step
  %two = add i4 %i, 2
  %three = add i4 %i, 3
  br i1 %c, label %left, label %right
left:
  %still = select i1 %c, i4 %j, i4 0
  br label %loop
right:
  %zero = add i4 %j, 0
  br label %loop
  ; claim: %step in [0,2) ; true
  ; claim: %i has bits ???0 ; false
  ; claim: %i == {0,+,3}<%loop> ; false
  ; claim: %zero in [0,1) ; false
  ; claim: %still == {0,+,1}<%loop> ; false
}

define void @a_value_takes_four_iterations_to_arrive() {
entry:
  br label %loop
loop:
  %a = phi i2 [ 0, %entry ], [ %b, %loop ]
  %b = phi i2 [ 0, %entry ], [ %c, %loop ]
  %c = phi i2 [ 0, %entry ], [ %d, %loop ]
  %d = phi i2 [ poison, %entry ], [ 1, %loop ]
  %go = call noundef i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
  ; claim: %a in [0,2) ; true
  ; claim: %a in [0,1) ; false
  ; claim: %d in empty-set ; false
}

define void @nested(i3 noundef %n) {
entry:
  br label %outer
outer:
  %i = phi i3 [ 0, %entry ], [ %i.next, %latch ]
  %down = sub i3 0, %i
  br label %inner
inner:
  %j = phi i3 [ 0, %outer ], [ %j.next, %inner ]
  %j.next = add i3 %j, %i
  %again = call noundef i1 @more()
  br i1 %again, label %inner, label %latch
latch:
  %i.next = add i3 %i, 1
  %go = icmp ult i3 %i.next, %n
  br i1 %go, label %outer, label %exit
exit:
  ret void
  ; claim: %i is nuw ; true
  ; claim: %i is nsw ; false
  ; claim: %down is nuw ; false
  ; claim: %j is nuw ; false
  ; claim: %j == {0,+,%i}<%inner> ; true
  ; claim: %j in [0,1) ; false
}

define void @irreducible(i1 noundef %side) {
entry:
  br i1 %side, label %left, label %right
left:
  %l = phi i4 [ 0, %entry ], [ %r, %right ]
  %next = add i4 %l, 4
  br label %right
right:
  %r = phi i4 [ 2, %entry ], [ %next, %left ]
  %go = call noundef i1 @more()
  br i1 %go, label %left, label %exit
exit:
  ret void
  ; claim: %l has bits ???0 ; true
  ; claim: %r has bits ???0 ; true
  ; claim: %l has bits ??00 ; false
  ; claim: %l has bits ??10 ; false
  ; claim: %r in [0,14) ; false
}

define void @the_assume_may_never_be_reached(i4 noundef %x) {
entry:
  %v = add i4 %x, 0
  %small = icmp ult i4 %x, 8
  br label %loop
loop:
  %w = add i4 %x, 0
  %spin = icmp eq i4 %x, 9
  br i1 %spin, label %loop, label %exit
exit:
  call void @llvm.assume(i1 %small)
  ret void
  ; claim: %v in [0,10) ; true
  ; claim: %v in [0,9) ; false
  ; claim: %w in [0,9) ; false
}

define void @a_silent_loop_must_end(i4 noundef %x) mustprogress {
entry:
  %v = add i4 %x, 0
  br label %loop
loop:
  %spin = icmp ugt i4 %x, 8
  br i1 %spin, label %loop, label %exit
exit:
  ret void
  ; claim: %v in [0,9) ; true
  ; claim: %v in [0,8) ; false
}

define void @a_loop_that_calls_need_not(i4 noundef %x) mustprogress {
entry:
  %v = add i4 %x, 0
  br label %loop
loop:
  %w = and i4 %x, 14
  %unused = call i1 @more()
  %spin = icmp ugt i4 %x, 8
  br i1 %spin, label %loop, label %exit
exit:
  ret void
  ; claim: %w has bits ???0 ; true
  ; claim: %v in [0,9) ; false
  ; claim: %w in [0,9) ; false
}

; The inner loop must end, but the outer one may go round for ever and never reach the unreachable.
define void @only_the_inner_loop_ends() {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %j = phi i3 [ 0, %outer ], [ %next, %inner ]
  %next = add i3 %j, 1
  %again = icmp ult i3 %next, 5
  br i1 %again, label %inner, label %latch
latch:
  %go = call noundef i1 @more() willreturn nounwind
  br i1 %go, label %outer, label %exit
exit:
  unreachable
  ; claim: %j in [0,5) ; true
  ; claim: %j in [0,4) ; false
  ; claim: %j in [1,5) ; false
  ; claim: %next in [2,6) ; false
}

define void @uses_of_undef(i4 %x, i4 noundef %y, i1 noundef %c) {
  %zero = sub i4 %y, %y
  %twice = sub i4 %x, %x
  %bit = and i4 %x, 1
  %sum = add i4 %bit, %bit
  %frozen = freeze i4 %x
  %fixed = sub i4 %frozen, %frozen
  %apart = sub i4 %frozen, %x
  %other = freeze i4 %x
  %both = sub i4 %frozen, %other
  %literal = zext i1 undef to i4
  %doubled = add i4 %literal, %literal
  %back = call i4 @same(i4 %x)
  %through = sub i4 %back, %back
  %arm = select i1 %c, i4 %bit, i4 %bit
  %flag = trunc i4 %x to i1
  %steered = select i1 %flag, i1 %flag, i1 true
  %one = insertelement <2 x i4> zeroinitializer, i4 %x, i32 0
  %splat = shufflevector <2 x i4> %one, <2 x i4> zeroinitializer, <2 x i32> zeroinitializer
  %word = bitcast <2 x i4> %splat to i8
  %rest = urem i8 %word, 17
  ret void
  ; claim: %zero in [0,1) ; true
  ; claim: %twice in [0,1) ; false
  ; claim: %sum in [0,3) ; true
  ; claim: %sum has bits ???0 ; false
  ; claim: %fixed in [0,1) ; true
  ; claim: %apart in [0,1) ; false
  ; claim: %both in [0,1) ; false
  ; claim: %doubled has bits ???0 ; false
  ; claim: %through in [0,1) ; false
  ; claim: %arm in [0,2) ; true
  ; claim: %steered in [1,0) ; false
  ; claim: %rest in [0,1) ; false
}

define void @undef_in_each_iteration(i4 %x) {
entry:
  %bit = and i4 %x, 1
  br label %loop
loop:
  %i = phi i2 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i4 [ 0, %entry ], [ %added, %loop ]
  %kept = phi i4 [ %bit, %entry ], [ %kept, %loop ]
  %added = add i4 %sum, %bit
  %next = add i2 %i, 1
  %go = icmp eq i2 %i, 0
  br i1 %go, label %loop, label %exit
exit:
  %total = add i4 %added, 0
  %gap = sub i4 %kept, %kept
  ret void
  ; claim: %kept in [0,2) ; true
  ; claim: %total has bits ???0 ; false
  ; claim: %gap in [0,1) ; false
}

define void @a_literal_undef_through_a_phi() {
entry:
  br label %next
next:
  %p = phi i4 [ undef, %entry ]
  %gap = sub i4 %p, %p
  %low = and i4 %gap, 1
  ret void
  ; claim: %low in [0,2) ; true
  ; claim: %gap in [0,1) ; false
}

; With one value for %bit throughout, %digits would be 0, 1 or 3.
define void @one_use_of_undef_that_runs_twice(i1 %x) {
entry:
  %bit = zext i1 %x to i4
  br label %loop
loop:
  %i = phi i2 [ 0, %entry ], [ %next, %loop ]
  %digits = phi i4 [ 0, %entry ], [ %longer, %loop ]
  %shifted = shl i4 %digits, 1
  %longer = or i4 %shifted, %bit
  %next = add i2 %i, 1
  %go = icmp ne i2 %i, 2
  br i1 %go, label %loop, label %exit
exit:
  ret void
  ; claim: %i in [0,3) ; true
  ; claim: %digits in [3,2) ; false
}

; The branch is defined for an undef %x, as its condition is the same for every value.
define void @a_branch_that_does_not_fix_undef(i4 %x, i4 %y) {
entry:
  %low = and i4 %x, 3
  %always = icmp ult i4 %low, 4
  %sometimes = icmp ult i4 %y, 4
  br i1 %always, label %next, label %exit
next:
  br i1 %sometimes, label %last, label %exit
last:
  %free = sub i4 %x, %x
  %fixed = sub i4 %y, %y
  %plain = add i4 %y, %y
  br label %exit
exit:
  ret void
  ; claim: %free in [0,1) ; false
  ; claim: %fixed in [0,1) ; true
  ; claim: %plain in [0,6) ; false
}

; The last step may wrap, so the loop may run longer than any quotient says.
define void @a_stride_that_may_step_over_the_limit(i4 noundef %n, i4 noundef %step) {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %next = add i4 %i, %step
  %go = icmp ult i4 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  ret void
  ; claim: %loop backedges <= (%n /u %step) ; false
  ; claim: %loop backedges <= (%n /u %step) if %n ule (-1 * %step) ; true
  ; claim: %loop backedges <= (%n /u %step) if (-1 + %n) ule (-1 * %step) ; false
  ; claim: %loop backedges == (%n /u %step) if %n ule (-1 * %step) ; false
}
