; If the callee unwinds, only the source has stored.
declare void @g() memory(none)

define void @src(ptr noundef %p) {
  store i8 1, ptr %p
  call void @g()
  ret void
}

define void @tgt(ptr noundef %p) {
  call void @g()
  store i8 1, ptr %p
  ret void
}
