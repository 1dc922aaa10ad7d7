; A store of i1 leaves the other bits of its byte unspecified.

define void @src(ptr noundef %p, i1 noundef %b) {
  %z = zext i1 %b to i8
  store i8 %z, ptr %p
  ret void
}

define void @tgt(ptr noundef %p, i1 noundef %b) {
  store i1 %b, ptr %p
  ret void
}
