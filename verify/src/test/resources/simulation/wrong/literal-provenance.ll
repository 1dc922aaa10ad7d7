; The source's pointer is based on %p.

define ptr @src(ptr noundef %p, ptr noundef %q) {
  %i = ptrtoint ptr %p to i64
  %o = sub i64 undef, %i
  %r = getelementptr i8, ptr %p, i64 %o
  ret ptr %r
}

define ptr @tgt(ptr noundef %p, ptr noundef %q) {
  ret ptr %q
}
