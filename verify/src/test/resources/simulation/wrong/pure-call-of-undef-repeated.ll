; Two calls may see two values of %x.
declare i8 @g(i8) memory(none) willreturn nounwind

define i8 @src(i8 %x) {
  %a = call i8 @g(i8 %x)
  %r = sub i8 %a, %a
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  %a = call i8 @g(i8 %x)
  %b = call i8 @g(i8 %x)
  %r = sub i8 %a, %b
  ret i8 %r
}
