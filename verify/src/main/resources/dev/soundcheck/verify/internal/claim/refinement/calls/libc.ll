; The C library, as far as LLVM folds it. The type of sizes is filled in before this is read.
;
; A header states all that LLVM may infer of the function. Its pointer promises are not checked
; against the body: a call that promises more is left opaque, and an opaque call is given them.
; Names that start with "libc." are helpers. Only seven of them have loops, and each of those has a
; ".summary" without one, which states true facts about an opaque call and so may only prove.

; ---- Loops ----
;
; One whose last parameter is a length reads a further byte of each pointer in each iteration, and
; has the form that LoopUnroller needs.

; The position of the first %c in %n bytes, or %n. No byte after that one is read.
define size_t @libc.find(ptr %s, i8 %c, size_t %n) {
entry:
  br label %test
test:
  %i = phi size_t [ 0, %entry ], [ %next, %read ]
  %end = icmp eq size_t %i, %n
  br i1 %end, label %done, label %read
read:
  %at = getelementptr i8, ptr %s, size_t %i
  %byte = load i8, ptr %at
  %found = icmp eq i8 %byte, %c
  %next = add size_t %i, 1
  br i1 %found, label %done, label %test
done:
  %position = phi size_t [ %n, %test ], [ %i, %read ]
  ret size_t %position
}

define size_t @libc.find.summary(ptr %s, i8 %c, size_t %n) {
entry:
  %empty = icmp eq size_t %n, 0
  br i1 %empty, label %none, label %some
none:
  ret size_t 0
some:
  %i = call size_t @libc.find.opaque(ptr %s, i8 %c, size_t %n)
  %within = icmp ule size_t %i, %n
  %end = icmp eq size_t %i, %n
  %next = add size_t %i, 1
  %read = select i1 %end, size_t %n, size_t %next
  call void @llvm.assume(i1 %within) [ "dereferenceable"(ptr %s, size_t %read) ]
  %byte = load i8, ptr %s
  %found = icmp eq i8 %byte, %c
  %first = icmp eq size_t %i, 0
  %agree = icmp eq i1 %found, %first
  call void @llvm.assume(i1 %agree)
  ret size_t %i
}

; The same for the null character of a wide string, whose characters have two bytes or four.
define size_t @libc.find_wide(ptr %s, i1 %short, size_t %n) {
entry:
  br label %test
test:
  %i = phi size_t [ 0, %entry ], [ %next, %read ]
  %end = icmp eq size_t %i, %n
  br i1 %end, label %done, label %read
read:
  %found = call i1 @libc.ends_wide(ptr %s, i1 %short, size_t %i)
  %next = add size_t %i, 1
  br i1 %found, label %done, label %test
done:
  %position = phi size_t [ %n, %test ], [ %i, %read ]
  ret size_t %position
}

; This is for a string without a limit, as wcslen has.
define size_t @libc.find_wide.summary(ptr %s, i1 %short, size_t %n) {
  %i = call size_t @libc.find_wide.opaque(ptr %s, i1 %short, size_t %n)
  %found = call i1 @libc.ends_wide(ptr %s, i1 %short, size_t 0)
  %first = icmp eq size_t %i, 0
  %agree = icmp eq i1 %found, %first
  call void @llvm.assume(i1 %agree)
  ret size_t %i
}

; The position of the last %c in %n bytes, or %n. A poison byte before that one does no harm.
define size_t @libc.find_last(ptr %s, i8 %c, size_t %n) {
entry:
  br label %test
test:
  %i = phi size_t [ 0, %entry ], [ %next, %read ]
  %last = phi size_t [ %n, %entry ], [ %later, %read ]
  %end = icmp eq size_t %i, %n
  br i1 %end, label %done, label %read
read:
  %at = getelementptr i8, ptr %s, size_t %i
  %byte = load i8, ptr %at
  %found = icmp eq i8 %byte, %c
  %later = select i1 %found, size_t %i, size_t %last
  %next = add size_t %i, 1
  br label %test
done:
  %position = phi size_t [ %last, %test ]
  call void @llvm.assume(i1 true) [ "noundef"(size_t %position) ]
  ret size_t %position
}

define size_t @libc.find_last.summary(ptr %s, i8 %c, size_t %n) {
entry:
  %empty = icmp eq size_t %n, 0
  br i1 %empty, label %none, label %some
none:
  ret size_t 0
some:
  %i = call size_t @libc.find_last.opaque(ptr %s, i8 %c, size_t %n)
  %within = icmp ule size_t %i, %n
  call void @llvm.assume(i1 %within) [ "dereferenceable"(ptr %s, size_t %n) ]
  ret size_t %i
}

; Compares the first bytes that differ. All %n bytes must be there.
define i32 @libc.compare_bytes(ptr %a, ptr %b, size_t %n) {
entry:
  %empty = icmp eq size_t %n, 0
  br i1 %empty, label %none, label %some
none:
  ret i32 0
some:
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %a, size_t %n), "dereferenceable"(ptr %b, size_t %n) ]
  %strict = call i1 @libc.compares_all()
  br label %read
read:
  %i = phi size_t [ 0, %some ], [ %next, %read ]
  %earlier = phi i32 [ 0, %some ], [ %order, %read ]
  %a.at = getelementptr i8, ptr %a, size_t %i
  %b.at = getelementptr i8, ptr %b, size_t %i
  %a.byte = load i8, ptr %a.at
  %b.byte = load i8, ptr %b.at
  %x = zext i8 %a.byte to i32
  %y = zext i8 %b.byte to i32
  %here = sub i32 %x, %y
  %decided = icmp ne i32 %earlier, 0
  %first = select i1 %decided, i32 %earlier, i32 %here
  %zero = and i32 %here, 0
  %poison = select i1 %strict, i32 %zero, i32 0
  %order = or i32 %first, %poison
  %next = add size_t %i, 1
  %end = icmp eq size_t %next, %n
  br i1 %end, label %done, label %read
done:
  %whole = phi i32 [ %order, %read ]
  %result = call i32 @libc.same_sign(i32 %whole)
  ret i32 %result
}

define i32 @libc.compare_bytes.summary(ptr %a, ptr %b, size_t %n) {
entry:
  %empty = icmp eq size_t %n, 0
  br i1 %empty, label %none, label %some
none:
  ret i32 0
some:
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %a, size_t %n), "dereferenceable"(ptr %b, size_t %n) ]
  %order = call i32 @libc.compare_bytes.opaque(ptr %a, ptr %b, size_t %n)
  %same = icmp eq ptr %a, %b
  %zero = and i32 %order, 0
  %result = select i1 %same, i32 %zero, i32 %order
  ret i32 %result
}

define i32 @libc.compare_strings(ptr %a, ptr %b, size_t %n) {
entry:
  br label %test
test:
  %i = phi size_t [ 0, %entry ], [ %next, %equal ]
  %end = icmp eq size_t %i, %n
  br i1 %end, label %same, label %read
read:
  %a.at = getelementptr i8, ptr %a, size_t %i
  %b.at = getelementptr i8, ptr %b, size_t %i
  %a.byte = load i8, ptr %a.at
  %b.byte = load i8, ptr %b.at
  %x = zext i8 %a.byte to i32
  %y = zext i8 %b.byte to i32
  %here = sub i32 %x, %y
  %differs = icmp ne i32 %here, 0
  br i1 %differs, label %done, label %equal
equal:
  %ends = icmp eq i8 %a.byte, 0
  %next = add size_t %i, 1
  br i1 %ends, label %same, label %test
same:
  br label %done
done:
  %order = phi i32 [ %here, %read ], [ 0, %same ]
  %result = call i32 @libc.same_sign(i32 %order)
  ret i32 %result
}

define i32 @libc.compare_strings.summary(ptr %a, ptr %b, size_t %n) {
entry:
  %empty = icmp eq size_t %n, 0
  br i1 %empty, label %none, label %some
none:
  ret i32 0
some:
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %a, size_t 1), "dereferenceable"(ptr %b, size_t 1) ]
  %order = call noundef i32 @libc.compare_strings.opaque(ptr %a, ptr %b, size_t %n)
  %same = icmp eq ptr %a, %b
  %result = select i1 %same, i32 0, i32 %order
  ret i32 %result
}

; How many characters at the start of %s are in %set, or are not.
define size_t @libc.span(ptr %s, ptr %set, i1 %inside) {
entry:
  br label %read
read:
  %i = phi size_t [ 0, %entry ], [ %next, %decide ]
  %at = getelementptr i8, ptr %s, size_t %i
  %byte = load i8, ptr %at
  %end = icmp eq i8 %byte, 0
  br i1 %end, label %done, label %look
look:
  %j = phi size_t [ 0, %read ], [ %j.next, %look ]
  %member.at = getelementptr i8, ptr %set, size_t %j
  %member = load i8, ptr %member.at
  %found = icmp eq i8 %member, %byte
  %set.ends = icmp eq i8 %member, 0
  %stop = or i1 %found, %set.ends
  %j.next = add size_t %j, 1
  br i1 %stop, label %decide, label %look
decide:
  %counts = icmp eq i1 %found, %inside
  %next = add size_t %i, 1
  br i1 %counts, label %read, label %done
done:
  ret size_t %i
}

define size_t @libc.span.summary(ptr %s, ptr %set, i1 %inside) {
entry:
  %empty = call i1 @libc.ends(ptr %s, size_t 0)
  br i1 %empty, label %none, label %some
none:
  ret size_t 0
some:
  %no.set = call i1 @libc.ends(ptr %set, size_t 0)
  br i1 %no.set, label %trivial, label %general
trivial:
  br i1 %inside, label %none, label %all
all:
  %length = call size_t @strlen(ptr %s)
  ret size_t %length
general:
  %i = call size_t @libc.span.opaque(ptr %s, ptr %set, i1 %inside)
  ret size_t %i
}

; The position of %part in %s, or -1.
define size_t @libc.search(ptr %s, ptr %part) {
entry:
  br label %start
start:
  %i = phi size_t [ 0, %entry ], [ %next, %mismatch ]
  %from = getelementptr i8, ptr %s, size_t %i
  br label %test
test:
  %j = phi size_t [ 0, %start ], [ %j.next, %read ]
  %found = call i1 @libc.ends(ptr %part, size_t %j)
  br i1 %found, label %done, label %read
read:
  %s.at = getelementptr i8, ptr %from, size_t %j
  %part.at = getelementptr i8, ptr %part, size_t %j
  %s.byte = load i8, ptr %s.at
  %part.byte = load i8, ptr %part.at
  %differs = icmp ne i8 %s.byte, %part.byte
  %j.next = add size_t %j, 1
  br i1 %differs, label %mismatch, label %test
mismatch:
  %end = call i1 @libc.ends(ptr %s, size_t %i)
  %next = add size_t %i, 1
  br i1 %end, label %none, label %start
none:
  ret size_t -1
done:
  ret size_t %i
}

define size_t @libc.search.summary(ptr %s, ptr %part) {
  %i = call size_t @libc.search.opaque(ptr %s, ptr %part)
  %same = icmp eq ptr %s, %part
  %result = select i1 %same, size_t 0, size_t %i
  ret size_t %result
}

declare noundef size_t @libc.find.opaque(ptr captures(none), i8 noundef, size_t) #0
declare noundef size_t @libc.find_wide.opaque(ptr captures(none), i1, size_t) #0
declare noundef size_t @libc.find_last.opaque(ptr captures(none), i8, size_t) #0
declare i32 @libc.compare_bytes.opaque(ptr captures(none), ptr captures(none), size_t) #0
declare i32 @libc.compare_strings.opaque(ptr captures(none), ptr captures(none), size_t) #0
declare noundef size_t @libc.span.opaque(ptr captures(none), ptr captures(none), i1) #0
declare noundef size_t @libc.search.opaque(ptr captures(none), ptr captures(none)) #0

; ---- Other helpers ----

; Whether a poison byte after the first difference makes memcmp poison. See LibraryLowering.
define i1 @libc.compares_all() {
  ret i1 true
}

define i1 @libc.ends(ptr %s, size_t %i) {
  %at = getelementptr i8, ptr %s, size_t %i
  %byte = load i8, ptr %at
  %ends = icmp eq i8 %byte, 0
  ret i1 %ends
}

define i1 @libc.ends_wide(ptr %s, i1 %short, size_t %i) {
entry:
  br i1 %short, label %two, label %four
two:
  %short.at = getelementptr i16, ptr %s, size_t %i
  %short.value = load i16, ptr %short.at, align 2
  %short.ends = icmp eq i16 %short.value, 0
  ret i1 %short.ends
four:
  %at = getelementptr i32, ptr %s, size_t %i
  %value = load i32, ptr %at, align 4
  %ends = icmp eq i32 %value, 0
  ret i1 %ends
}

; C fixes only the sign of a comparison's result.
define i32 @libc.same_sign(i32 %order) {
  %any = freeze i32 poison
  %sign = call i32 @llvm.scmp.i32.i32(i32 %order, i32 0)
  %its = call i32 @llvm.scmp.i32.i32(i32 %any, i32 0)
  %fits = icmp eq i32 %its, %sign
  %result = select i1 %fits, i32 %any, i32 %sign
  ret i32 %result
}

; The pointer to position %i, or null if that is %none.
define ptr @libc.pointer(ptr %s, size_t %i, size_t %none) {
  %missing = icmp eq size_t %i, %none
  %at = getelementptr i8, ptr %s, size_t %i
  %result = select i1 %missing, ptr null, ptr %at
  ret ptr %result
}

; Unlike the intrinsic, C does not allow a copy onto itself.
define void @libc.copy(ptr %to, ptr %from, size_t %n) {
  call void @llvm.soundcheck.disjoint.size_t(ptr %to, size_t %n, ptr %from, size_t %n)
  call void @llvm.memcpy.p0.p0.size_t(ptr %to, ptr %from, size_t %n, i1 false)
  ret void
}

; How many bytes of a string are read, if strnlen with the limit %n gives %length.
define size_t @libc.bytes_read(size_t %length, size_t %n) {
  %cut = icmp eq size_t %length, %n
  %size = add size_t %length, 1
  %read = select i1 %cut, size_t %n, size_t %size
  ret size_t %read
}

; Copies %n bytes, and ends them with a null character.
define void @libc.copy_text(ptr %to, ptr %from, size_t %n) {
  call void @llvm.memcpy.p0.p0.size_t(ptr %to, ptr %from, size_t %n, i1 false)
  %end = getelementptr i8, ptr %to, size_t %n
  store i8 0, ptr %end
  ret void
}

; ---- Bytes ----

define ptr @memcpy(ptr noalias returned writeonly %to, ptr noalias readonly captures(none) %from, size_t %n) #1 {
  call void @libc.copy(ptr %to, ptr %from, size_t %n)
  ret ptr %to
}

define ptr @mempcpy(ptr noalias writeonly %to, ptr noalias readonly captures(none) %from, size_t %n) #1 {
  call void @libc.copy(ptr %to, ptr %from, size_t %n)
  %end = getelementptr i8, ptr %to, size_t %n
  ret ptr %end
}

define ptr @memccpy(ptr noalias writeonly %to, ptr noalias readonly captures(none) %from, i32 %c, size_t %n) #1 {
  %byte = trunc i32 %c to i8
  %i = call size_t @libc.find(ptr %from, i8 %byte, size_t %n)
  %missing = icmp eq size_t %i, %n
  %next = add size_t %i, 1
  %count = select i1 %missing, size_t %n, size_t %next
  %end = call ptr @mempcpy(ptr %to, ptr %from, size_t %count)
  %result = select i1 %missing, ptr null, ptr %end
  ret ptr %result
}

define ptr @memmove(ptr returned writeonly %to, ptr readonly captures(none) %from, size_t %n) #1 {
  call void @llvm.memmove.p0.p0.size_t(ptr %to, ptr %from, size_t %n, i1 false)
  ret ptr %to
}

define void @bcopy(ptr readonly captures(none) %from, ptr writeonly captures(none) %to, size_t %n) #1 {
  call void @llvm.memmove.p0.p0.size_t(ptr %to, ptr %from, size_t %n, i1 false)
  ret void
}

define ptr @memset(ptr returned writeonly %to, i32 %c, size_t %n) #2 {
  %byte = trunc i32 %c to i8
  call void @llvm.memset.p0.size_t(ptr %to, i8 %byte, size_t %n, i1 false)
  ret ptr %to
}

define void @bzero(ptr writeonly captures(none) %to, size_t %n) #2 {
  call void @llvm.memset.p0.size_t(ptr %to, i8 0, size_t %n, i1 false)
  ret void
}

define i32 @memcmp(ptr readonly captures(none) %a, ptr readonly captures(none) %b, size_t %n) #0 {
  %order = call i32 @libc.compare_bytes(ptr %a, ptr %b, size_t %n)
  ret i32 %order
}

; Any result but 0 stands for a difference.
define i32 @bcmp(ptr readonly captures(none) %a, ptr readonly captures(none) %b, size_t %n) #0 {
  %order = call i32 @libc.compare_bytes(ptr %a, ptr %b, size_t %n)
  %any = freeze i32 poison
  %same = icmp eq i32 %order, 0
  %zero = icmp eq i32 %any, 0
  %nonzero = select i1 %zero, i32 %order, i32 %any
  %result = select i1 %same, i32 0, i32 %nonzero
  ret i32 %result
}

; As C has it, the character must be a value even if the length is 0. LLVM relies on that.
define ptr @memchr(ptr readonly %s, i32 noundef %c, size_t %n) #0 {
  %byte = trunc i32 %c to i8
  %i = call size_t @libc.find(ptr %s, i8 %byte, size_t %n)
  %result = call ptr @libc.pointer(ptr %s, size_t %i, size_t %n)
  ret ptr %result
}

define ptr @memrchr(ptr readonly %s, i32 noundef %c, size_t %n) #0 {
entry:
  %empty = icmp eq size_t %n, 0
  br i1 %empty, label %none, label %some
none:
  ret ptr null
some:
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %s, size_t %n) ]
  %byte = trunc i32 %c to i8
  %i = call size_t @libc.find_last(ptr %s, i8 %byte, size_t %n)
  %result = call ptr @libc.pointer(ptr %s, size_t %i, size_t %n)
  ret ptr %result
}

; ---- Reading strings ----

define size_t @strlen(ptr readonly captures(none) dereferenceable(1) %s) #0 {
  %length = call size_t @libc.find(ptr %s, i8 0, size_t -1)
  ret size_t %length
}

define size_t @strnlen(ptr readonly captures(none) %s, size_t %n) #0 {
  %length = call size_t @libc.find(ptr %s, i8 0, size_t %n)
  ret size_t %length
}

define i32 @strcmp(ptr readonly captures(none) dereferenceable(1) %a, ptr readonly captures(none) dereferenceable(1) %b) #0 {
  %order = call i32 @libc.compare_strings(ptr %a, ptr %b, size_t -1)
  ret i32 %order
}

define i32 @strncmp(ptr readonly captures(none) %a, ptr readonly captures(none) %b, size_t %n) #0 {
  %order = call i32 @libc.compare_strings(ptr %a, ptr %b, size_t %n)
  ret i32 %order
}

define ptr @strchr(ptr readonly dereferenceable(1) %s, i32 noundef %c) #0 {
entry:
  %length = call size_t @strlen(ptr %s)
  %byte = trunc i32 %c to i8
  %null = icmp eq i8 %byte, 0
  br i1 %null, label %end, label %look
end:
  %terminator = getelementptr i8, ptr %s, size_t %length
  ret ptr %terminator
look:
  %result = call ptr @memchr(ptr %s, i32 %c, size_t %length)
  ret ptr %result
}

define ptr @strrchr(ptr readonly dereferenceable(1) %s, i32 noundef %c) #0 {
entry:
  %length = call size_t @strlen(ptr %s)
  %byte = trunc i32 %c to i8
  %null = icmp eq i8 %byte, 0
  br i1 %null, label %end, label %look
end:
  %terminator = getelementptr i8, ptr %s, size_t %length
  ret ptr %terminator
look:
  %result = call ptr @memrchr(ptr %s, i32 %c, size_t %length)
  ret ptr %result
}

define size_t @strspn(ptr readonly captures(none) %s, ptr readonly captures(none) %set) #0 {
  %count = call size_t @libc.span(ptr %s, ptr %set, i1 true)
  ret size_t %count
}

define size_t @strcspn(ptr readonly captures(none) %s, ptr readonly captures(none) %set) #0 {
  %count = call size_t @libc.span(ptr %s, ptr %set, i1 false)
  ret size_t %count
}

; Here and in strstr, the short cases are apart so that they can be proved of any string.
define ptr @strpbrk(ptr readonly %s, ptr readonly captures(none) %set) #0 {
entry:
  %empty = call i1 @libc.ends(ptr %set, size_t 0)
  br i1 %empty, label %none, label %some
none:
  ret ptr null
some:
  %single = call i1 @libc.ends(ptr %set, size_t 1)
  br i1 %single, label %one, label %many
one:
  %byte = load i8, ptr %set
  %c = zext i8 %byte to i32
  %only = call ptr @strchr(ptr %s, i32 %c)
  ret ptr %only
many:
  %i = call size_t @strcspn(ptr %s, ptr %set)
  %missing = call i1 @libc.ends(ptr %s, size_t %i)
  %at = getelementptr i8, ptr %s, size_t %i
  %result = select i1 %missing, ptr null, ptr %at
  ret ptr %result
}

define ptr @strstr(ptr readonly dereferenceable(1) %s, ptr readonly captures(none) dereferenceable(1) %part) #0 {
entry:
  %empty = call i1 @libc.ends(ptr %part, size_t 0)
  br i1 %empty, label %start, label %some
start:
  ret ptr %s
some:
  %single = call i1 @libc.ends(ptr %part, size_t 1)
  br i1 %single, label %one, label %many
one:
  %byte = load i8, ptr %part
  %c = zext i8 %byte to i32
  %only = call ptr @strchr(ptr %s, i32 %c)
  ret ptr %only
many:
  %i = call size_t @libc.search(ptr %s, ptr %part)
  %result = call ptr @libc.pointer(ptr %s, size_t %i, size_t -1)
  ret ptr %result
}

; ---- Writing strings ----

define ptr @stpcpy(ptr noalias writeonly dereferenceable(1) %to, ptr noalias readonly captures(none) dereferenceable(1) %from) #1 {
  %length = call size_t @strlen(ptr %from)
  %size = add size_t %length, 1
  call void @libc.copy(ptr %to, ptr %from, size_t %size)
  %end = getelementptr i8, ptr %to, size_t %length
  ret ptr %end
}

define ptr @strcpy(ptr noalias returned writeonly dereferenceable(1) %to, ptr noalias readonly captures(none) dereferenceable(1) %from) #1 {
  %end = call ptr @stpcpy(ptr %to, ptr %from)
  ret ptr %to
}

define ptr @stpncpy(ptr noalias writeonly %to, ptr noalias readonly captures(none) %from, size_t %n) #1 {
  %length = call size_t @strnlen(ptr %from, size_t %n)
  %read = call size_t @libc.bytes_read(size_t %length, size_t %n)
  call void @llvm.soundcheck.disjoint.size_t(ptr %to, size_t %n, ptr %from, size_t %read)
  call void @llvm.memcpy.p0.p0.size_t(ptr %to, ptr %from, size_t %length, i1 false)
  %end = getelementptr i8, ptr %to, size_t %length
  %rest = sub size_t %n, %length
  call void @llvm.memset.p0.size_t(ptr %end, i8 0, size_t %rest, i1 false)
  ret ptr %end
}

define ptr @strncpy(ptr noalias returned writeonly %to, ptr noalias readonly captures(none) %from, size_t %n) #1 {
  %end = call ptr @stpncpy(ptr %to, ptr %from, size_t %n)
  ret ptr %to
}

define size_t @strlcpy(ptr noalias writeonly captures(none) %to, ptr noalias readonly captures(none) dereferenceable(1) %from, size_t %n) #1 {
entry:
  %length = call size_t @strlen(ptr %from)
  %empty = icmp eq size_t %n, 0
  br i1 %empty, label %done, label %copy
copy:
  %room = sub size_t %n, 1
  %count = call size_t @strnlen(ptr %from, size_t %room)
  %written = add size_t %count, 1
  %read = add size_t %length, 1
  call void @llvm.soundcheck.disjoint.size_t(ptr %to, size_t %written, ptr %from, size_t %read)
  call void @libc.copy_text(ptr %to, ptr %from, size_t %count)
  br label %done
done:
  ret size_t %length
}

define ptr @strcat(ptr noalias returned dereferenceable(1) %to, ptr noalias readonly captures(none) dereferenceable(1) %from) #1 {
  %result = call ptr @strncat(ptr %to, ptr %from, size_t -1)
  ret ptr %to
}

define ptr @strncat(ptr noalias returned dereferenceable(1) %to, ptr noalias readonly captures(none) %from, size_t %n) #1 {
entry:
  %length = call size_t @strlen(ptr %to)
  %count = call size_t @strnlen(ptr %from, size_t %n)
  %end = getelementptr i8, ptr %to, size_t %length
  %written = add size_t %count, 1
  %read = call size_t @libc.bytes_read(size_t %count, size_t %n)
  call void @llvm.soundcheck.disjoint.size_t(ptr %end, size_t %written, ptr %from, size_t %read)
  %empty = icmp eq size_t %count, 0
  br i1 %empty, label %done, label %copy
copy:
  call void @libc.copy_text(ptr %end, ptr %from, size_t %count)
  br label %done
done:
  ret ptr %to
}

define noalias ptr @strdup(ptr readonly captures(none) dereferenceable(1) %s) #3 {
  %copy = call ptr @strndup(ptr %s, size_t -1)
  ret ptr %copy
}

define noalias ptr @strndup(ptr readonly captures(none) %s, size_t noundef %n) #3 {
entry:
  %length = call size_t @strnlen(ptr %s, size_t %n)
  %size = add size_t %length, 1
  %copy = call ptr @malloc(size_t %size)
  %failed = icmp eq ptr %copy, null
  br i1 %failed, label %done, label %fill
fill:
  call void @libc.copy_text(ptr %copy, ptr %s, size_t %length)
  br label %done
done:
  ret ptr %copy
}

declare ptr @malloc(size_t)

; ---- _FORTIFY_SOURCE ----

; Ends the program unless %size bytes fit into an object of %room bytes.
define void @libc.fortify(size_t %size, size_t %room) {
entry:
  %fits = icmp ule size_t %size, %room
  br i1 %fits, label %done, label %fail
fail:
  call void @libc.overflow()
  unreachable
done:
  ret void
}

; LLVM drops a copy of a string onto itself, and with it the check.
define void @libc.fortify_string(ptr %to, ptr %from, size_t %room) {
entry:
  %unknown = icmp eq size_t %room, -1
  br i1 %unknown, label %done, label %check
check:
  %length = call size_t @strlen(ptr %from)
  %size = add size_t %length, 1
  %same = icmp eq ptr %to, %from
  %needed = select i1 %same, size_t 0, size_t %size
  call void @libc.fortify(size_t %needed, size_t %room)
  br label %done
done:
  ret void
}

declare void @libc.overflow() noreturn nounwind nofree memory(inaccessiblemem: readwrite)

; ---- Formatting ----

; snprintf of "%s".
define i32 @libc.format_string(ptr %to, size_t %n, ptr %s) {
  %length = call size_t @strlcpy(ptr %to, ptr %s, size_t %n)
  %count = call i32 @libc.count(size_t %length)
  ret i32 %count
}

; sprintf of "%s". LLVM takes the length to fit an int.
define i32 @libc.format_whole_string(ptr %to, ptr %s) {
  %length = call size_t @strlen(ptr %s)
  %size = add size_t %length, 1
  call void @libc.copy(ptr %to, ptr %s, size_t %size)
  %count = call i32 @libc.count(size_t %length)
  ret i32 %count
}

; snprintf of "%c".
define i32 @libc.format_character(ptr %to, size_t %n, i8 %c) {
entry:
  switch size_t %n, label %both [ size_t 0, label %done
                                  size_t 1, label %cut ]
cut:
  store i8 0, ptr %to
  br label %done
both:
  store i8 %c, ptr %to
  %end = getelementptr i8, ptr %to, size_t 1
  store i8 0, ptr %end
  br label %done
done:
  ret i32 1
}

; Tells the caller of strtol where the number ends.
define void @libc.set_end(ptr %end, ptr %s, size_t %length) {
entry:
  %unwanted = icmp eq ptr %end, null
  br i1 %unwanted, label %done, label %tell
tell:
  %rest = getelementptr i8, ptr %s, size_t %length
  store ptr %rest, ptr %end
  br label %done
done:
  ret void
}

; Truncates a size, which may be no wider than an int.
define i32 @libc.count(size_t %n) {
  %wide = zext size_t %n to i128
  %count = trunc i128 %wide to i32
  ret i32 %count
}

; Output whose result is not used, to the standard output and to a stream.
declare void @libc.print(i8 noundef) #4
declare void @libc.write(i8 noundef, ptr noundef captures(none)) #4

; ---- Functions that stay opaque, unless LibraryLowering knows more of a call ----

declare noundef i32 @putchar(i32 noundef) #4
declare noundef i32 @puts(ptr noundef readonly captures(none) dereferenceable(1)) #4
declare noundef i32 @printf(ptr noundef readonly captures(none) dereferenceable(1), ...) #4
declare noundef i32 @fputc(i32 noundef, ptr noundef captures(none)) #4
declare noundef i32 @putc(i32 noundef, ptr noundef captures(none)) #4
declare noundef i32 @fputs(ptr noundef readonly captures(none), ptr noundef captures(none)) #4
declare noundef size_t @fwrite(ptr noundef readonly captures(none), size_t noundef, size_t noundef, ptr noundef captures(none)) #4
declare noundef i32 @fprintf(ptr noundef captures(none), ptr noundef readonly captures(none), ...) #4
declare noundef i32 @sprintf(ptr noalias noundef writeonly captures(none) dereferenceable(1), ptr noundef readonly captures(none) dereferenceable(1), ...) #4
declare noundef i32 @snprintf(ptr noalias noundef writeonly captures(none), size_t noundef, ptr noundef readonly captures(none), ...) #4
declare noundef i32 @vsprintf(ptr noundef captures(none), ptr noundef readonly captures(none), ptr noundef) #4
declare noundef i32 @vsnprintf(ptr noundef captures(none), size_t noundef, ptr noundef readonly captures(none), ptr noundef) #4
declare size_t @wcslen(ptr readonly captures(none) dereferenceable(1)) #0
declare size_t @strlcat(ptr, ptr, size_t) #4

attributes #0 = { mustprogress nocallback nofree norecurse nosync nounwind willreturn memory(argmem: read) }
attributes #1 = { mustprogress nocallback nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree norecurse nosync nounwind willreturn memory(argmem: write) }
attributes #3 = { mustprogress nofree nounwind willreturn memory(argmem: read, inaccessiblemem: readwrite) }
attributes #4 = { nofree nounwind }
