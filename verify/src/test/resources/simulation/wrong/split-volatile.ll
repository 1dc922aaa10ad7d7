; The volatile copy is lost.
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i32 @src(ptr noundef %q) {
  %a = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr  %q, i64 4, i1 true)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt(ptr noundef %q) {
  %v = load i32, ptr %q, align 1
  ret i32 %v
}
