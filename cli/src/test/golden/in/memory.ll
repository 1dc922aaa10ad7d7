@total = global i16 0

define ptr @chase(ptr %p) {
  %q = load ptr, ptr %p
  %v = load i16, ptr %q
  %t = load i16, ptr @total
  %s = add i16 %t, %v
  store i16 %s, ptr @total
  ret ptr %q
}

define i8 @copy(ptr %from, ptr %to) {
  %a = alloca i8
  %v = load i8, ptr %from
  store i8 %v, ptr %to
  ret i8 %v
}
