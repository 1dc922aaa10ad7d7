; The callee writes only through its argument, and may never return.
declare void @g(ptr) memory(argmem: readwrite) nounwind

define void @src(ptr noundef %p) {
  %a = alloca i8
  call void @g(ptr %a)
  store i8 1, ptr %p
  ret void
}

define void @tgt(ptr noundef %p) {
  %a = alloca i8
  store i8 1, ptr %p
  call void @g(ptr %a)
  ret void
}
