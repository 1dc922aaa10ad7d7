; The padding is undef, so the target's sum may be odd.

define i8 @src(ptr noundef %p) {
  store volatile {i8, i16} zeroinitializer, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %q
  %r = mul i8 %v, 2
  ret i8 %r
}

define i8 @tgt(ptr noundef %p) {
  store volatile {i8, i16} zeroinitializer, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %q
  %r = add i8 %v, %v
  ret i8 %r
}
