; %p may be read-only.

define i8 @src(ptr noundef %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr noundef %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret i8 %v
}
