; The callee may return its argument, and the target reads that undef twice.
declare i8 @f(i8) memory(none) willreturn nounwind
define i8 @src(i8 %x) {
  %r = call i8 @f(i8 %x)
  %s = mul i8 %r, 2
  ret i8 %s
}
define i8 @tgt(i8 %x) {
  %r = call i8 @f(i8 %x)
  %s = add i8 %r, %r
  ret i8 %s
}
