; The callee may turn the integer back into a pointer only in the source.
declare void @g(i64)

define i8 @src() {
  %a = alloca i8
  store i8 0, ptr %a
  %i = ptrtoint ptr %a to i64
  call void @g(i64 %i)
  %r = load i8, ptr %a
  ret i8 %r
}

define i8 @tgt() {
  %a = alloca i8
  store i8 0, ptr %a
  %i = ptrtoaddr ptr %a to i64
  call void @g(i64 %i)
  %r = load i8, ptr %a
  ret i8 %r
}
