; The callee reads address 0, which the store writes.
declare void @g(ptr) memory(argmem: readwrite) nounwind willreturn

define i8 @src() null_pointer_is_valid {
  store i8 1, ptr null
  call void @g(ptr null)
  %r = load i8, ptr null
  ret i8 %r
}

define i8 @tgt() null_pointer_is_valid {
  store i8 1, ptr null
  call void @g(ptr null)
  ret i8 1
}
