; The target exposes %b and not %a, so its inttoptr may not access %a.

define i8 @src(ptr noundef %b) {
  %a = alloca i8
  store i8 0, ptr %a
  %i = ptrtoint ptr %a to i64
  %p = inttoptr i64 %i to ptr
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @tgt(ptr noundef %b) {
  %a = alloca i8
  store i8 0, ptr %a
  %k = ptrtoint ptr %b to i64
  %i = ptrtoaddr ptr %a to i64
  %p = inttoptr i64 %i to ptr
  %r = load i8, ptr %p
  ret i8 %r
}
