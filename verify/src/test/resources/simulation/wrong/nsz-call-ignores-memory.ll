; The callee reads memory, and the target calls it before the store.
declare float @g(ptr) memory(read) willreturn nounwind

define float @src(ptr noundef %p) {
  store i32 1, ptr %p
  %r = call nsz float @g(ptr %p)
  ret float %r
}

define float @tgt(ptr noundef %p) {
  %r = call nsz float @g(ptr %p)
  store i32 1, ptr %p
  ret float %r
}
