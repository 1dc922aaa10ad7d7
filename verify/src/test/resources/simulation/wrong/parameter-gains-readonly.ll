; The target writes through a parameter that it calls readonly.

define void @src(ptr noundef %p) {
  store i8 0, ptr %p
  ret void
}

define void @tgt(ptr noundef readonly %p) {
  store i8 0, ptr %p
  ret void
}
