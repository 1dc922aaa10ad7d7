; The target returns a pointer based on %p.

define ptr @src(ptr noundef captures(none) %p) {
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  ret ptr poison
}

define ptr @tgt(ptr noundef captures(none) %p) {
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  ret ptr %q
}
