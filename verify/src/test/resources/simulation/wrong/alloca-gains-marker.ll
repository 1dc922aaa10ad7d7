; A lifetime.start anywhere makes the alloca dead at entry.

define i8 @src(i1 noundef %c) {
entry:
  %a = alloca i8
  store i8 1, ptr %a
  %v = load i8, ptr %a
  br i1 %c, label %u, label %x
u:
  call void @llvm.lifetime.end.p0(ptr %a)
  unreachable
x:
  ret i8 %v
}

define i8 @tgt(i1 noundef %c) {
entry:
  %a = alloca i8
  store i8 1, ptr %a
  %v = load i8, ptr %a
  br i1 %c, label %u, label %x
u:
  call void @llvm.lifetime.start.p0(ptr %a)
  unreachable
x:
  ret i8 %v
}
