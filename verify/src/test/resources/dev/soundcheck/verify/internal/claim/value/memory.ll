; Claims about functions with pointers, each with the verdict that it must get.

@counter = global i32 0, align 4
@weak = extern_weak global i8
@table = constant [4 x i8] c"\01\03\05\07"

declare void @anything()
declare void @takes(ptr)
declare void @reads(ptr) memory(read)
declare ptr @gives()
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)

define void @may_alias(ptr %p, ptr %q) {
  store i8 5, ptr %p
  store i8 6, ptr %q
  %a = load i8, ptr %p
  ; claim: %a in [5,7) ; proved
  ; claim: %a in [5,6) ; refuted
  ; claim: %a in [6,7) ; refuted
  ret void
}

define void @may_not_alias(ptr noalias %p, ptr %q) {
  store i8 5, ptr %p
  store i8 6, ptr %q
  %a = load i8, ptr %p
  ; claim: %a in [5,6) ; proved
  ret void
}

define void @across_calls(ptr %p) {
  %hidden = alloca i8
  %shown = alloca i8
  store i8 1, ptr %hidden
  store i8 2, ptr %p
  call void @reads(ptr %p)
  %read = load i8, ptr %p
  ; claim: %read in [2,3) ; proved
  call void @anything()
  %changed = load i8, ptr %p
  ; claim: %changed in [2,3) ; refuted
  store i8 3, ptr %shown
  call void @takes(ptr %shown)
  %escaped = load i8, ptr %shown
  ; claim: %escaped in [3,4) ; refuted
  %kept = load i8, ptr %hidden
  ; claim: %kept in [1,2) ; proved
  ret void
}

define void @across_a_loop(ptr %p, i8 noundef %n) {
entry:
  %kept = alloca i8
  %written = alloca i8
  store i8 1, ptr %kept
  store i8 1, ptr %written
  store i8 1, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %own = load i8, ptr %written
  ; claim: %own in [1,2) ; refuted
  %theirs = load i8, ptr %p
  ; claim: %theirs in [1,2) ; refuted
  store i8 2, ptr %written
  store i8 2, ptr %p
  %again = load i8, ptr %p
  ; claim: %again in [2,3) ; proved
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %after = load i8, ptr %kept
  ; claim: %after in [1,2) ; proved
  ret void
}

define void @fresh_memory_is_undef() {
  %p = alloca i8
  %a = load i8, ptr %p
  %b = load i8, ptr %p
  %same = sub i8 %a, %a
  ; claim: %same in [0,1) ; refuted
  %both = sub i8 %a, %b
  ; claim: %both in [0,1) ; refuted
  ret void
}

define void @globals(i2 noundef %i) {
  %index = zext i2 %i to i64
  %at = getelementptr inbounds i8, ptr @table, i64 %index
  ; claim: %at == (@table + %index) ; proved
  %odd = load i8, ptr %at
  ; claim: %odd has bits 00000??1 ; proved
  ; claim: %odd in [1,7) ; refuted
  %any = load i32, ptr @counter
  ; claim: %any in [0,1) ; refuted
  %address = ptrtoint ptr @counter to i64
  ; claim: %address == (ptrtoint ptr @counter to i64) ; proved
  ; claim: %address in [4,-7) ; proved
  ret void
}

define void @copies(ptr %from) {
  %p = call ptr @malloc(i64 8)
  call void @llvm.memset.p0.i64(ptr %p, i8 9, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %from, i64 4, i1 false)
  %q = getelementptr i8, ptr %p, i64 4
  %set = load i8, ptr %q
  ; claim: %set in [9,10) ; proved
  %copied = load i8, ptr %p
  ; claim: %copied in [9,10) ; refuted
  call void @free(ptr %p)
  ret void
}

define void @follows_pointers(ptr %p) {
  %q = load ptr, ptr %p
  %a = load i32, ptr %q
  ; claim: %q in [1,0) ; proved
  ; claim: %a in [123457,123456) ; refuted
  %r = call ptr @gives()
  %b = load i32, ptr %r
  ; claim: %b in [123457,123456) ; refuted
  ret void
}

define void @walks_an_array(ptr noundef %array, i32 noundef %n) {
entry:
  %length = zext i32 %n to i64
  %end = getelementptr inbounds i32, ptr %array, i64 %length
  %empty = icmp eq i32 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %p = phi ptr [ %array, %entry ], [ %next, %loop ]
  ; claim: %p == {%array,+,4}<%loop> ; proved
  ; claim: %p == {%array,+,8}<%loop> ; refuted
  ; claim: %p is nuw ; proved
  ; claim: %loop backedges == (-1 + %length) ; proved
  ; claim: %loop backedges <= 2 ; refuted
  store i32 0, ptr %p
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @an_address_may_wrap(ptr noundef %p) {
  %plain = getelementptr i8, ptr %p, i64 16
  ; claim: %plain: (16 + %p) is nuw ; refuted
  %bounded = getelementptr inbounds i8, ptr %p, i64 16
  ; claim: %bounded: (16 + %p) is nuw ; proved
  %local = alloca [3 x i64], align 8
  ; claim: %local in [8,-31) ; proved
  ret void
}

define void @a_weak_global_may_be_null() {
  %address = ptrtoint ptr @weak to i64
  ; claim: %address in [1,0) ; open
  ret void
}

; The pointer escapes in one iteration, and a callee writes through it in the next.
define void @escapes_in_an_earlier_iteration(ptr %slot, i1 noundef %again) {
entry:
  %local = alloca i8
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  store i8 1, ptr %local
  call void @anything()
  %a = load i8, ptr %local
  ; claim: %a in [1,2) ; open
  store ptr %local, ptr %slot
  br i1 %first, label %loop, label %exit
exit:
  ret void
}

define void @undef_again_in_a_later_iteration() {
entry:
  %local = alloca i8
  call void @llvm.lifetime.start.p0(ptr %local)
  store i8 1, ptr %local
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %a = load i8, ptr %local
  %same = sub i8 %a, %a
  ; claim: %same in [0,1) ; refuted
  call void @llvm.lifetime.start.p0(ptr %local)
  br i1 %first, label %loop, label %exit
exit:
  ret void
}

define void @a_device_may_answer_anything(ptr %p) {
  store i8 5, ptr %p
  %a = load volatile i8, ptr %p
  ; claim: %a in [5,6) ; refuted
  ret void
}
