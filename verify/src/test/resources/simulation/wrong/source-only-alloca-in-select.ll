; The source's store is to %p if %c is false.
declare void @g(ptr)

define i8 @src(i1 noundef %c, ptr noundef %p) {
  %a = alloca i8
  %q = select i1 %c, ptr %a, ptr %p
  store i8 1, ptr %q
  ret i8 0
}

define i8 @tgt(i1 noundef %c, ptr noundef %p) {
  ret i8 0
}
