; @f may write %a.
declare void @f()
declare void @keep(ptr)
declare i1 @more()
define i8 @src() {
  %a = alloca i8
  call void @keep(ptr %a)
  store i8 1, ptr %a
  call void @f()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt() {
  %a = alloca i8
  call void @keep(ptr %a)
  store i8 1, ptr %a
  call void @f()
  %v = load i8, ptr %a
  ret i8 1
}
