; The callee's noalias holds only during the call.
declare void @g(ptr noalias) memory(argmem: readwrite) nounwind willreturn

define i8 @src(ptr noundef %p, ptr noundef %q) {
  %a = load i8, ptr %q
  call void @g(ptr %p)
  %b = load i8, ptr %q
  ret i8 %b
}

define i8 @tgt(ptr noundef %p, ptr noundef %q) {
  %a = load i8, ptr %q
  call void @g(ptr %p)
  ret i8 %a
}
