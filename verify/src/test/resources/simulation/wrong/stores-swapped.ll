; %p and %q may be equal.

define void @src(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

define void @tgt(ptr noundef %p, ptr noundef %q) {
  store i8 2, ptr %q
  store i8 1, ptr %p
  ret void
}
