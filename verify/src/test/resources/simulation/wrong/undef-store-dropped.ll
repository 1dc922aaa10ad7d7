; The byte may have held poison, which does not refine undef.

define void @src(ptr noundef %p) {
  store i8 undef, ptr %p
  ret void
}

define void @tgt(ptr noundef %p) {
  ret void
}
