; The byte store changes the wider value.

define i16 @src() {
  %a = alloca i16
  store i16 0, ptr %a
  %b = getelementptr i8, ptr %a, i64 1
  store i8 1, ptr %b
  %v = load i16, ptr %a
  ret i16 %v
}

define i16 @tgt() {
  ret i16 0
}
