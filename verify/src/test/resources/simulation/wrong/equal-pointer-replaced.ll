; The two pointers may have different blocks.

define ptr @src(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}

define ptr @tgt(ptr noundef %p, ptr noundef %q) {
  ret ptr %q
}
