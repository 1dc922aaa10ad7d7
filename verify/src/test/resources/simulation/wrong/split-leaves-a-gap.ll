; The copy also overwrites the last two bytes, which may have been poison.
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @src(ptr noundef %p, ptr noundef %q) {
  %a = alloca i32
  store i16 1, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr  %a, i64 4, i1 false)
  ret void
}
define void @tgt(ptr noundef %p, ptr noundef %q) {
  store i16 1, ptr %p, align 1
  ret void
}
