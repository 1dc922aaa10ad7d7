; Each claim is followed by its verdict. "open" is true or false, but must be neither proved nor
; refuted, as no witness is allowed.

declare i1 @more()
declare i1 @surely() willreturn nounwind
declare i8 @pure(i8) memory(none) willreturn nounwind
declare i8 @safe(i8) speculatable
declare void @llvm.assume(i1)
@table = external constant i8

define void @late_break(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %odd = xor i32 %i, 123456
  ; claim: %odd in [1,0) ; refuted
  ; claim: %i in [0,-1) ; proved
  ; claim: %loop backedges == (-1 + (1 umax %n)) ; proved
  ; claim: %loop backedges == (-1 + %n) ; refuted
  ; claim: %next on exit == (1 umax %n) ; proved
  ; claim: %next: i32 {1,+,1}<%loop> is nuw ; proved
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; The only witness takes 2^31 iterations.
define void @wraps_late(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  ; claim: %i is nsw ; refuted
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

define void @spins(i8 noundef %x) {
entry:
  %v = add i8 %x, 1
  ; claim: %v in [0,10) ; refuted
  %small = icmp ult i8 %v, 10
  br i1 %small, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  ; claim: %loop backedges <= 18446744073709551615 ; refuted
  %next = add i64 %i, 1
  br label %loop
exit:
  ret void
}

define void @may_not_spin(i8 noundef %x) mustprogress {
entry:
  %v = add i8 %x, 1
  ; claim: %v in [0,10) ; proved
  %small = icmp ult i8 %v, 10
  br i1 %small, label %exit, label %loop
loop:
  br label %loop
exit:
  ret void
}

define void @spins_with_progress(i8 noundef %x, ptr %p) mustprogress {
entry:
  %v = add i8 %x, 1
  ; claim: %v in [0,10) ; refuted
  %small = icmp ult i8 %v, 10
  br i1 %small, label %exit, label %loop
loop:
  store volatile i8 0, ptr %p
  br label %loop
exit:
  ret void
}

define void @even_steps_must_end(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  ; claim: %loop backedges == (%n /u 2) ; proved
  ; claim: %n has bits ???????????????????????????????0 ; proved
  %next = add i32 %i, 2
  %go = icmp ne i32 %i, %n
  br i1 %go, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

define void @assume_after_a_loop(i32 %x, i32 noundef %n) {
entry:
  %v = add i32 %x, 1
  ; claim: %v in [0,100) ; proved
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  ; claim: %i in [0,50) ; proved
  ; claim: %i in [0,49) ; refuted
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  %ok = icmp ult i32 %v, 100
  call void @llvm.assume(i1 %ok)
  %few = icmp ult i32 %i, 50
  call void @llvm.assume(i1 %few)
  ret void
}

define void @assume_after_an_endless_loop(i32 %x) {
entry:
  %v = add i32 %x, 1
  ; claim: %v in [0,100) ; refuted
  br label %loop
loop:
  %go = call i1 @surely()
  br i1 %go, label %loop, label %exit
exit:
  %ok = icmp ult i32 %v, 100
  call void @llvm.assume(i1 %ok)
  ret void
}

define void @undefined_in_the_next_iteration(i32 noundef %x) {
entry:
  br label %loop
loop:
  %d = phi i32 [ 1, %entry ], [ %next, %loop ]
  %q = udiv i32 7, %d
  %next = mul i32 %d, %x
  ; claim: %next in [1,0) ; proved
  br label %loop
}

define void @loads(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !range !2
  ; claim: %a in [3,9) ; proved
  ; claim: %a in [3,8) ; refuted
  %b = load i8, ptr %q
  %d = sub i8 %a, %b
  ; claim: %d in [0,1) ; refuted
  ret void
}

define void @volatile_loads(ptr %p) {
  %a = load volatile i8, ptr %p
  %b = load volatile i8, ptr %p
  %d = sub i8 %a, %b
  ; claim: %d in [0,1) ; refuted
  ret void
}

define void @stored(ptr %p) {
  store i8 5, ptr %p
  %a = load i8, ptr %p
  ; claim: %a in [5,6) ; proved
  ; claim: %a in [6,7) ; refuted
  ret void
}

define void @from_a_global() {
  %a = load i8, ptr @table
  ; claim: %a in [5,6) ; refuted
  ret void
}

define void @pure_calls(i8 noundef %x) {
  %a = call i8 @pure(i8 %x)
  %b = call i8 @pure(i8 %x)
  %d = sub i8 %a, %b
  ; claim: %d in [0,1) ; open
  ret void
}

define void @undef(i8 %x, i8 noundef %y) {
  %same = sub i8 %x, %x
  ; claim: %same in [0,1) ; refuted
  %zero = sub i8 %y, %y
  ; claim: %zero in [0,1) ; proved
  %low = and i8 %x, 3
  %twice = add i8 %low, %low
  ; claim: %twice in [0,7) ; proved
  ; claim: %twice has bits ???????0 ; refuted
  %a = freeze i8 %x
  %b = freeze i8 %x
  %one = sub i8 %a, %a
  ; claim: %one in [0,1) ; proved
  %two = sub i8 %a, %b
  ; claim: %two in [0,1) ; refuted
  ret void
}

; A branch on undef is undefined, so %x is one value.
define void @guarded_undef(i32 %x) {
  %small = icmp ult i32 %x, 10
  br i1 %small, label %then, label %exit
then:
  %twice = add i32 %x, %x
  ; claim: %twice in [0,19) ; proved
  br label %exit
exit:
  ret void
}

define void @undef_step(i8 %x) {
entry:
  %step = and i8 %x, 2
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %odd = phi i1 [ false, %entry ], [ %even, %loop ]
  %next = xor i8 %i, %step
  %even = xor i1 %odd, true
  %seen = select i1 %odd, i8 0, i8 %i
  ; claim: %seen in [0,1) ; refuted
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

define void @irreducible(i1 noundef %side) {
entry:
  br i1 %side, label %left, label %right
left:
  %l = phi i32 [ 4, %entry ], [ %r.next, %right ]
  ; claim: %l has bits ???????????????????????????????0 ; proved
  ; claim: %l in [0,300) ; refuted
  %l.next = add i32 %l, 3
  %go = call i1 @more()
  br i1 %go, label %right, label %exit
right:
  %r = phi i32 [ 1, %entry ], [ %l.next, %left ]
  %r.next = add i32 %r, 1
  br label %left
exit:
  ret void
}

define void @nested(i16 noundef %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ %i, %outer ], [ %j.next, %inner ]
  ; claim: %j in [0,100000) ; proved
  ; claim: %j is nuw ; proved
  ; claim: %j == {{0,+,1}<%outer>,+,1}<%inner> ; proved
  ; claim: %inner backedges == i32 {99999,+,-1}<%outer> ; proved
  %j.next = add i32 %j, 1
  %go = icmp ult i32 %j.next, 100000
  br i1 %go, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %limit = zext i16 %n to i32
  %again = icmp ult i32 %i.next, %limit
  br i1 %again, label %outer, label %exit
exit:
  ret void
}

define void @sums(i32 noundef %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %x, %entry ], [ %more, %loop ]
  ; claim: %sum == {%x,+,0,+,3}<%loop> ; proved
  ; claim: %sum == {%x,+,3,+,3}<%loop> ; refuted
  ; claim: %loop backedges == 999 ; proved
  ; claim: %sum on exit == (1495503 + %x) ; proved
  ; claim: %loop trips multiple of 125 ; proved
  ; claim: %loop trips multiple of 16 ; refuted
  %more = add i32 %sum, %i
  %next = add i32 %i, 3
  %go = icmp ne i32 %next, 3000
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

define void @narrow_counter(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  ; claim: %loop backedges == %n if i8 {0,+,1}<%loop> is nusw ; proved
  ; claim: %loop backedges == %n ; refuted
  %next = add i8 %i, 1
  %wide = zext i8 %i to i32
  %go = icmp ult i32 %wide, %n
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

define void @shifts(i32 noundef %x) {
entry:
  br label %loop
loop:
  %v = phi i32 [ %x, %entry ], [ %half, %loop ]
  ; claim: %loop backedges <= 31 ; proved
  ; claim: %loop backedges <= 30 ; refuted
  %half = lshr i32 %v, 1
  %go = icmp ne i32 %half, 0
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

define void @sometimes() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %take = call i1 @more()
  br i1 %take, label %then, label %latch
then:
  %v = add i8 %i, 0
  ; claim: %v is nuw ; proved
  ; claim: %v is nsw ; refuted
  br label %latch
latch:
  %next = add nuw i8 %i, 1
  br label %loop
}

define void @lanes(<2 x i8> %x) {
  %v = and <2 x i8> %x, <i8 3, i8 7>
  ; claim: %v in [0,8) ; proved
  ; claim: %v in [0,4) ; refuted
  ret void
}

define void @always_undefined(i8 %x) {
  %v = add i8 %x, 1
  ; claim: %v in empty-set ; vacuous
  unreachable
}

define void @floats(float %f) {
  %v = fptoui float %f to i8
  ; claim: %v in [0,1) ; refuted
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{i8 3, i8 9}

; The volatile store may end the program, so the unreachable after it proves nothing.
define i8 @crashes_on_purpose(i8 noundef %x, ptr %p) {
  ; claim: %x in [0,10) ; open
  %small = icmp ult i8 %x, 10
  br i1 %small, label %fine, label %crash
crash:
  store volatile i8 0, ptr %p
  unreachable
fine:
  ret i8 %x
}

define i8 @reloads_undef(ptr %p, i8 %x) {
  store i8 %x, ptr %p
  %a = load i8, ptr %p
  %d = sub i8 %a, %a
  ; claim: %d in [0,1) ; refuted
  ret i8 %d
}

; The store is undefined, so it is part of no witness.
define i8 @writes_what_is_readonly(i8 noundef %x, ptr readonly %p) {
  ; claim: %x in [0,10) ; proved
  %small = icmp ult i8 %x, 10
  br i1 %small, label %fine, label %write
write:
  store i8 0, ptr %p
  br label %fine
fine:
  ret i8 %x
}

define i8 @freezes_what_it_stored(ptr %p, i32 noundef %x) {
  %y = mul i32 %x, 77777
  %rare = icmp eq i32 %y, 123456789
  %v = select i1 %rare, i8 poison, i8 0
  store i8 %v, ptr %p
  %a = load i8, ptr %p
  %low = and i8 %a, 1
  ; claim: %low in [0,2) ; proved
  %kept = freeze i8 %low
  ; claim: %kept in [0,2) ; refuted
  ret i8 %kept
}

; A speculatable callee returns, so no execution ends in it.
define void @calls_what_is_speculatable(i8 noundef %x) {
  ; claim: %x in [0,10) ; proved
  %small = icmp ult i8 %x, 10
  br i1 %small, label %fine, label %large
large:
  %r = call i8 @safe(i8 %x)
  unreachable
fine:
  ret void
}

define void @calls_with_another_type(i8 noundef %x) {
  ; claim: %x in [0,10) ; unsupported
  %small = icmp ult i8 %x, 10
  br i1 %small, label %fine, label %large
large:
  %r = call i8 @more(i8 %x)
  br label %fine
fine:
  ret void
}

declare float @measure() willreturn nounwind

define i32 @counted(float noundef %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %acc = phi float [ 0.0, %entry ], [ %next, %loop ]
  ; claim: %i in [0,100) ; proved
  ; claim: %i in [0,50) ; refuted
  ; claim: %loop backedges <= 99 ; proved
  ; claim: %loop backedges == 99 ; refuted
  %next = fadd float %acc, %x
  %j = add i32 %i, 1
  %small = fcmp olt float %next, 1000.0
  %few = icmp ult i32 %j, 100
  %go = and i1 %small, %few
  br i1 %go, label %loop, label %exit
exit:
  ret i32 %i
}

define i32 @float_counter() {
entry:
  br label %loop
loop:
  %f = phi float [ 0.0, %entry ], [ %g, %loop ]
  ; claim: %loop backedges == 19 ; proved
  ; claim: %n in [0,10) ; proved
  ; claim: %n in [0,9) ; refuted
  %n = fptosi float %f to i32
  %g = fadd float %f, 0.5
  %go = fcmp olt float %g, 10.0
  br i1 %go, label %loop, label %exit
exit:
  ret i32 %n
}

; fptosi makes poison of a large float, and a freeze makes anything of that.
define i8 @converted(half noundef %x, ptr %p) {
  %n = fptosi half %x to i8
  %low = and i8 %n, 7
  ; claim: %low in [0,8) ; proved
  ; claim: %frozen in [0,8) ; refuted
  %frozen = freeze i8 %low
  %wide = fptosi half %x to i32
  ; claim: %wide in [-65504,65505) ; proved
  ; claim: %wide in [-65504,65504) ; refuted
  %loaded = load float, ptr %p
  %size = call float @llvm.fabs.f32(float %loaded)
  %bits = bitcast float %size to i32
  ; claim: %bits in [0,-2147483648) ; proved
  %got = call float @measure()
  %positive = fcmp ogt float %got, 0.0
  %flag = zext i1 %positive to i8
  ; claim: %flag in [0,1) ; refuted
  ret i8 %frozen
}

; One run does not settle what has a choice: the sign of a NaN, or of a zero under nsz.
define void @chosen() {
  %nan = fdiv float 0.0, 0.0
  %a = bitcast float %nan to i32
  ; claim: %a in [0,-2147483648) ; refuted
  ; claim: %a has bits ?1111111110000000000000000000000 ; proved
  %zero = fadd nsz float 0.0, 0.0
  %b = bitcast float %zero to i32
  ; claim: %b in [0,1) ; refuted
  ret void
}

; The sum is 0 as it is written, and 1 once it is reassociated.
define void @reassociated() {
  %big = fadd reassoc float 1.0, 0x4270000000000000
  %sum = fadd reassoc float %big, 0xC270000000000000
  %n = fptosi float %sum to i8
  %low = and i8 %n, 3
  ; claim: %n in [0,1) ; open
  ; claim: %n in [1,2) ; refuted
  ; claim: %low in [0,4) ; proved
  ret void
}

define void @without_nans(float noundef %x) "no-nans-fp-math"="true" {
  %nan = fcmp uno float %x, 0.0
  %n = zext i1 %nan to i8
  ; claim: %n in [0,1) ; open
  ret void
}

declare float @fabsf(float)
declare double @sin(double)

; Math libraries differ in the last bit.
define void @math_library() {
  %sine = call double @sin(double 1.0)
  %bits = bitcast double %sine to i64
  ; claim: %bits in [4605754516372524270,4605754516372524271) ; open
  ; claim: %bits in [4605754516372524271,4605754516372524272) ; open
  ret void
}

; A C function passes undef on, as its intrinsic does.
define void @c_function(float %x) {
  %size = call float @fabsf(float %x)
  %n = bitcast float %size to i32
  %twice = add i32 %n, %n
  ; claim: %n in [0,-2147483648) ; proved
  ; claim: %twice has bits ???????????????????????????????0 ; refuted
  ret void
}

declare i8 @peek() memory(read) willreturn nounwind
declare i8 @peek_hidden() memory(inaccessiblemem: read) willreturn nounwind
declare void @set_errno() memory(errnomem: write)
declare void @poke()
declare i8 @any()

; A read changes only across a call that may write what it reads.
define void @read_around_a_write() {
  %a = call noundef i8 @peek()
  %c = call noundef i8 @peek_hidden()
  call void @set_errno()
  %b = call noundef i8 @peek()
  %d = call noundef i8 @peek_hidden()
  %changed = sub i8 %a, %b
  %kept = sub i8 %c, %d
  ; claim: %changed in [0,1) ; refuted
  ; claim: %kept in [0,1) ; open
  ret void
}

; The function's own attributes bind its callees.
define void @read_in_a_reader() memory(read) {
  %a = call noundef i8 @peek()
  %c = call noundef i8 @any()
  call void @poke()
  %b = call noundef i8 @peek()
  %d = call noundef i8 @any()
  %reads = sub i8 %a, %b
  %calls = sub i8 %c, %d
  ; claim: %reads in [0,1) ; open
  ; claim: %calls in [0,1) ; open
  ; claim: %a in [0,1) ; refuted
  ret void
}

; To LLVM a trap writes memory.
define void @trap_in_a_reader(i8 noundef %x) memory(read) {
  ; claim: %x in [0,1) ; open
  call void @llvm.trap()
  unreachable
}
