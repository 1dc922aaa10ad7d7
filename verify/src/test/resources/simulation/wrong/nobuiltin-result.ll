; A nobuiltin abs is another function than C's.
declare i32 @abs(i32) memory(none) willreturn nounwind

define i32 @src(i32 noundef %x) {
  %a = call i32 @abs(i32 %x)
  %b = call i32 @abs(i32 %x) nobuiltin
  ret i32 %b
}

define i32 @tgt(i32 noundef %x) {
  %a = call i32 @abs(i32 %x)
  ret i32 %a
}
