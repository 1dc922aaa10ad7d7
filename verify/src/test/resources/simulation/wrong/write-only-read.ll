; Both loads read one byte. The first gives poison, as %p is writeonly, and the second need not:
; in the model, a pointer that is made from an integer is bound by no promise of a parameter.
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
