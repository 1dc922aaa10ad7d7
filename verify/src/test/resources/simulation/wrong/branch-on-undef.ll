; %c may be undef.

define i8 @src(i8 noundef %y) {
  %x = and i8 undef, %y
  %c = trunc i8 %x to i1
  %r = select i1 %c, i8 1, i8 0
  ret i8 %r
}

define i8 @tgt(i8 noundef %y) {
entry:
  %x = and i8 undef, %y
  %c = trunc i8 %x to i1
  br i1 %c, label %a, label %b
a:
  ret i8 1
b:
  ret i8 0
}
