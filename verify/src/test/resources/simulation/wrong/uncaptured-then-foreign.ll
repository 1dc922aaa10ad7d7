; @id may return %a, which holds 1 in the source and 2 in the target.
declare void @f()
declare ptr @id(ptr) memory(none) nounwind willreturn
define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f()
  %q = call ptr @id(ptr %a)
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt() {
  %a = alloca i8
  store i8 2, ptr %a
  call void @f()
  %q = call ptr @id(ptr %a)
  %v = load i8, ptr %q
  ret i8 %v
}
