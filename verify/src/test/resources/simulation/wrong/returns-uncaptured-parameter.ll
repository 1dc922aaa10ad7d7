; The target captures %p against its promise.

define ptr @src(ptr noundef captures(none) %p) {
  ret ptr poison
}

define ptr @tgt(ptr noundef captures(none) %p) {
  ret ptr %p
}
