; To load an i1 that was stored as an i8 is undefined.

define void @src(ptr noundef %p) {
  store i8 2, ptr %p
  ret void
}

define void @tgt(ptr noundef %p) {
  store i8 2, ptr %p
  %v = load i1, ptr %p
  ret void
}
