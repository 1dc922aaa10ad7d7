; The memset is not of zero.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i32 @src(ptr noundef %q) {
  %a = alloca i32
  call void @llvm.memset.p0.i64(ptr %a, i8 1, i64 4, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt(ptr noundef %q) {
  ret i32 0
}
