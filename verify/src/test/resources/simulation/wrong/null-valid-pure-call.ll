; The callee reads address 0, which the store may write.
declare i8 @g(ptr) memory(argmem: read) willreturn nounwind

define i8 @src() null_pointer_is_valid {
  store i8 1, ptr null
  %r = call i8 @g(ptr null)
  ret i8 %r
}

define i8 @tgt() null_pointer_is_valid {
  %r = call i8 @g(ptr null)
  store i8 1, ptr null
  ret i8 %r
}
