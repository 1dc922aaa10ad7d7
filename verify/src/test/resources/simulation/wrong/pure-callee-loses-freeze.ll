; The callee may branch on its argument, which only the source freezes.
declare i8 @f(i8) memory(none) willreturn nounwind
define i8 @src(i8 %x) {
  %y = freeze i8 %x
  %r = call i8 @f(i8 %y)
  ret i8 %r
}
define i8 @tgt(i8 %x) {
  %r = call i8 @f(i8 %x)
  ret i8 %r
}
