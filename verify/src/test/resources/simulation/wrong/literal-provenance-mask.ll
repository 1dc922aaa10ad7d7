; The source's pointer is based on %p, with any address.

define ptr @src(ptr noundef %q) {
  %r = inttoptr i64 undef to ptr
  ret ptr %r
}

define ptr @tgt(ptr noundef %q) {
  ret ptr %q
}
