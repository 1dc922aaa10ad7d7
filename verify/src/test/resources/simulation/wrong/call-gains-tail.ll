; A tail call may not access the caller's alloca.
declare void @g(ptr)

define void @src() {
  %a = alloca i8
  call void @g(ptr %a)
  ret void
}

define void @tgt() {
  %a = alloca i8
  tail call void @g(ptr %a)
  ret void
}
