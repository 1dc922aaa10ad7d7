; Both sides give a pure callee the same value, which may be undef.
declare i8 @f(i8) memory(none) willreturn nounwind
define i8 @src(i8 %x, i8 noundef %y) {
  %r = call i8 @f(i8 %x)
  %d = mul i8 %y, 2
  %s = add i8 %r, %d
  ret i8 %s
}
define i8 @tgt(i8 %x, i8 noundef %y) {
  %r = call i8 @f(i8 %x)
  %d = shl i8 %y, 1
  %s = add i8 %r, %d
  ret i8 %s
}
