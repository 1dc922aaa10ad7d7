; The target's read of %q may be of the byte that it writes through %p.

define void @src(ptr noundef noalias %p, ptr dereferenceable(1) %q) {
  store i8 1, ptr %p
  ret void
}

define void @tgt(ptr noundef noalias %p, ptr dereferenceable(1) %q) {
  store i8 1, ptr %p
  %v = load i8, ptr %q
  ret void
}
