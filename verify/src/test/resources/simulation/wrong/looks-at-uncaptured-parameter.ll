; The target shows the address of %p against its promise.

define i64 @src(ptr noundef captures(none) %p) {
  ret i64 poison
}

define i64 @tgt(ptr noundef captures(none) %p) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}
