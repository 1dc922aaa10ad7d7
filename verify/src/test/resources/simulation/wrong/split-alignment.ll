; The second word is aligned to 4, not to 8.
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i32 @src(ptr noundef %q) {
  %a = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr align 8 %q, i64 8, i1 false)
  %g = getelementptr i8, ptr %a, i64 4
  %v = load i32, ptr %g
  ret i32 %v
}
define i32 @tgt(ptr noundef %q) {
  %g = getelementptr i8, ptr %q, i64 4
  %v = load i32, ptr %g, align 8
  ret i32 %v
}
