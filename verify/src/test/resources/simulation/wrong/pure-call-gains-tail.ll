; A tail call may not read the caller's alloca.
declare i8 @g(ptr) memory(argmem: read) willreturn nounwind

define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  %r = call i8 @g(ptr %a)
  ret i8 %r
}

define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  %r = tail call i8 @g(ptr %a)
  ret i8 %r
}
