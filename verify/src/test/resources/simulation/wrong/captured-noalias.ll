; The callee may write through the copy of %p in @g.
@g = global ptr null
declare void @h()

define i8 @src(ptr noundef noalias %p) {
  store ptr %p, ptr @g
  store i8 1, ptr %p
  call void @h()
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr noundef noalias %p) {
  store ptr %p, ptr @g
  store i8 1, ptr %p
  call void @h()
  ret i8 1
}
