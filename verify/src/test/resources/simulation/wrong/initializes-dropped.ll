; The target does not initialise what it promises to.

define void @src(ptr noundef initializes((0, 1)) %p) {
  store i8 poison, ptr %p
  ret void
}

define void @tgt(ptr noundef initializes((0, 1)) %p) {
  ret void
}
