; The callee may leave the place as it was.
declare void @g(ptr) memory(argmem: write) nounwind willreturn

define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @g(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() {
  %a = alloca i8
  store i8 2, ptr %a
  call void @g(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}
