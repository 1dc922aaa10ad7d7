; One poison byte spreads in the target.
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @src(ptr noundef %p, ptr noundef %q) {
  %a = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr  %q, i64 4, i1 false)
  %v = load i32, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr  %a, i64 4, i1 false)
  ret void
}
define void @tgt(ptr noundef %p, ptr noundef %q) {
  %v = load i32, ptr %q, align 1
  store i32 %v, ptr %p, align 1
  ret void
}
