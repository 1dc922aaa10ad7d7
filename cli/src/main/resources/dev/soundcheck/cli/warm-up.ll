; A fold for each way of deciding: the simplifier, sampling, exhaustion, diagrams and Z3.
declare i32 @llvm.umin.i32(i32, i32)
declare void @use(i32)

define i32 @src_same(i32 %x) {
  %r = add i32 %x, 0
  call void @use(i32 %r)
  ret i32 %r
}
define i32 @tgt_same(i32 %x) {
  call void @use(i32 %x)
  ret i32 %x
}

define i32 @src_wrong(i32 %x, i32 %y) {
  %a = add i32 %x, %y
  %r = xor i32 %a, 5
  ret i32 %r
}
define i32 @tgt_wrong(i32 %x, i32 %y) {
  %a = add nsw i32 %x, %y
  %r = xor i32 %a, 5
  ret i32 %r
}

define <2 x i1> @src_narrow(<2 x i4> %x) {
  %q = udiv <2 x i4> %x, <i4 3, i4 3>
  %r = icmp eq <2 x i4> %q, zeroinitializer
  ret <2 x i1> %r
}
define <2 x i1> @tgt_narrow(<2 x i4> %x) {
  %r = icmp ult <2 x i4> %x, <i4 3, i4 3>
  ret <2 x i1> %r
}

define i32 @src_wide(i32 noundef %x, i32 %y) {
entry:
  %c = icmp ugt i32 %x, 7
  br i1 %c, label %more, label %end
more:
  %m = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  %d = sub i32 %x, %m
  br label %end
end:
  %r = phi i32 [ 0, %entry ], [ %d, %more ]
  ret i32 %r
}
define i32 @tgt_wide(i32 noundef %x, i32 %y) {
  %c = icmp ult i32 %x, 8
  %d = call i32 @llvm.usub.sat.i32(i32 %x, i32 %y)
  %r = select i1 %c, i32 0, i32 %d
  ret i32 %r
}

define i32 @src_quotient(i32 %x, i32 %y) {
  %p = mul nsw i32 %x, %y
  %r = sdiv i32 %p, %y
  ret i32 %r
}
define i32 @tgt_quotient(i32 %x, i32 %y) {
  ret i32 %x
}

define i32 @src_twice(i32 %x, i32 %y) {
  %a = shl i32 %x, %y
  %b = lshr i32 %a, %y
  %r = and i32 %b, %x
  ret i32 %r
}
define i32 @tgt_twice(i32 %x, i32 %y) {
  %m = lshr i32 -1, %y
  %r = and i32 %m, %x
  ret i32 %r
}

define i1 @src_remainder(i32 %x, i32 %y) {
  %m = urem i32 %x, %y
  %r = icmp ult i32 %m, %y
  ret i1 %r
}
define i1 @tgt_remainder(i32 %x, i32 %y) {
  ret i1 true
}
