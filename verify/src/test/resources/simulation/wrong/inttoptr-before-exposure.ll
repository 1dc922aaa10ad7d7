; The target accesses the block before it is exposed.

define i8 @src() {
  %a = alloca i8
  store i8 0, ptr %a
  %i = ptrtoint ptr %a to i64
  %p = inttoptr i64 %i to ptr
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @tgt() {
  %a = alloca i8
  store i8 0, ptr %a
  %k = ptrtoaddr ptr %a to i64
  %p = inttoptr i64 %k to ptr
  %r = load i8, ptr %p
  %i = ptrtoint ptr %a to i64
  ret i8 %r
}
