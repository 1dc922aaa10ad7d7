; The callee may write the alloca through @g.
@g = global ptr null
declare void @h()

define i8 @src() {
  %a = alloca i8
  store ptr %a, ptr @g
  store i8 1, ptr %a
  call void @h()
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() {
  %a = alloca i8
  store ptr %a, ptr @g
  store i8 1, ptr %a
  call void @h()
  ret i8 1
}
