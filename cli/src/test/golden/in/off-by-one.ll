define i32 @src(i32 %x) {
  %s = add i32 %x, 5
  %r = add i32 %s, 9
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  %r = add i32 %x, 15
  ret i32 %r
}
