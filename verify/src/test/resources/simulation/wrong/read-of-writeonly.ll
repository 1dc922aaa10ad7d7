; The target reads a writeonly parameter.

define void @src(ptr noundef writeonly %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 false)
  ret void
}

define void @tgt(ptr noundef writeonly %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 false)
  %v = load i8, ptr %p
  ret void
}
