; realloc may free %p.
declare ptr @realloc(ptr, i64)

define void @src(ptr dereferenceable(1) %p) {
  %q = call ptr @realloc(ptr %p, i64 8)
  ret void
}

define void @tgt(ptr dereferenceable(1) %p) {
  %q = call ptr @realloc(ptr %p, i64 8)
  %v = load i8, ptr %p
  ret void
}
