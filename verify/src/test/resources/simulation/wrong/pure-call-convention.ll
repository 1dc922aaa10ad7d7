; The source's two calls pass the value differently.
declare i8 @g(i8) memory(none) willreturn nounwind

define i8 @src(i8 noundef %x) {
  %a = call i8 @g(i8 signext %x)
  %b = call i8 @g(i8 zeroext %x)
  ret i8 %a
}

define i8 @tgt(i8 noundef %x) {
  %b = call i8 @g(i8 zeroext %x)
  ret i8 %b
}
