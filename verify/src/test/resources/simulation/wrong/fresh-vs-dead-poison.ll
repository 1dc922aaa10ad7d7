; The target loads after lifetime.end, which is poison, and the source undef.

define i8 @src() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  %v = load i8, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i8 %v
}

define i8 @tgt() {
  %a = alloca i8
  %v = load i8, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i8 %v
}
