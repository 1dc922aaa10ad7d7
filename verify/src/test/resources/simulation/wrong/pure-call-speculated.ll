; The callee may be undefined for %x.
declare i8 @g(i8) memory(none) willreturn nounwind

define i8 @src(i8 noundef %x, i1 noundef %c) {
entry:
  br i1 %c, label %then, label %exit
then:
  %v = call i8 @g(i8 %x)
  ret i8 %v
exit:
  ret i8 0
}

define i8 @tgt(i8 noundef %x, i1 noundef %c) {
entry:
  %v = call i8 @g(i8 %x)
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}
