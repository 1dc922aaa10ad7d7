; The loaded pointer may be @c, which holds undef, so the target's sum may be odd.
@c = constant i8 undef

define i8 @src(ptr noundef %p, ptr noundef %q) {
  store ptr @c, ptr %p
  %l = load ptr, ptr %q
  %v = load i8, ptr %l
  %r = mul i8 %v, 2
  ret i8 %r
}

define i8 @tgt(ptr noundef %p, ptr noundef %q) {
  store ptr @c, ptr %p
  %l = load ptr, ptr %q
  %v = load i8, ptr %l
  %r = add i8 %v, %v
  ret i8 %r
}
