; The memcpy reads the stored byte only in the source.

define void @src(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %q
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false)
  ret void
}

define void @tgt(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false)
  store i8 1, ptr %q
  ret void
}
