; Both loads read one byte, but the first gives poison, as %p is writeonly.
define i8 @src(ptr noundef writeonly %p) {
  %address = ptrtoint ptr %p to i64
  %q = inttoptr i64 %address to ptr
  %hidden = load i8, ptr %p
  %seen = load i8, ptr %q
  ret i8 %seen
}

define i8 @tgt(ptr noundef writeonly %p) {
  %address = ptrtoint ptr %p to i64
  %q = inttoptr i64 %address to ptr
  %hidden = load i8, ptr %p
  ret i8 %hidden
}
