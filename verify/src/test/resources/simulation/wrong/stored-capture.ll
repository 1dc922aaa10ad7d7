; The target captures %p against its promise.

define void @src(ptr noundef captures(none) %p, ptr noundef %q) {
  store ptr poison, ptr %q
  ret void
}

define void @tgt(ptr noundef captures(none) %p, ptr noundef %q) {
  store ptr %p, ptr %q
  ret void
}
