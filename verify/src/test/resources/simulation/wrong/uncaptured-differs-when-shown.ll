; @keep sees another byte.
declare void @f()
declare void @keep(ptr)
declare i1 @more()
define void @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f()
  call void @keep(ptr %a)
  ret void
}
define void @tgt() {
  %a = alloca i8
  store i8 2, ptr %a
  call void @f()
  call void @keep(ptr %a)
  ret void
}
