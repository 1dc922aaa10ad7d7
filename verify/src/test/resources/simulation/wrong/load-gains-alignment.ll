; %p may be odd.

define i16 @src(ptr noundef %p) {
  %v = load i16, ptr %p, align 1
  ret i16 %v
}

define i16 @tgt(ptr noundef %p) {
  %v = load i16, ptr %p, align 2
  ret i16 %v
}
