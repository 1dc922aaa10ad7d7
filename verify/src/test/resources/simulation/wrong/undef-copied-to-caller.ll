; The memcpy copies undef, so the target's sum may be odd.

define i8 @src(ptr noundef %p) {
  %a = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 1, i1 false)
  %v = load i8, ptr %p
  %r = mul i8 %v, 2
  ret i8 %r
}

define i8 @tgt(ptr noundef %p) {
  %a = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 1, i1 false)
  %v = load i8, ptr %p
  %r = add i8 %v, %v
  ret i8 %r
}
