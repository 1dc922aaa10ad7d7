; %p may be at the end of its block.

define ptr @src(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 1
  ret ptr %q
}

define ptr @tgt(ptr noundef %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 1
  ret ptr %q
}
