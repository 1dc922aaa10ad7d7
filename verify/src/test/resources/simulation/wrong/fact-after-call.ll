; The callee may never return, so the source may never divide.
declare void @g()

define i8 @src(i8 noundef %x) {
  call void @g()
  %r = udiv i8 1, %x
  ret i8 %r
}

define i8 @tgt(i8 noundef %x) {
  %r = udiv i8 1, %x
  call void @g()
  ret i8 %r
}
