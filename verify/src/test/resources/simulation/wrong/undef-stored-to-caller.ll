; %q may be %p, which holds undef, so the target's sum may be odd.

define i8 @src(ptr noundef %p, ptr noundef %q) {
  store i8 undef, ptr %p
  %v = load i8, ptr %q
  %r = mul i8 %v, 2
  ret i8 %r
}

define i8 @tgt(ptr noundef %p, ptr noundef %q) {
  store i8 undef, ptr %p
  %v = load i8, ptr %q
  %r = add i8 %v, %v
  ret i8 %r
}
