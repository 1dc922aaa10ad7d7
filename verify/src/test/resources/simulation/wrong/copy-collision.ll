; Three uses of undef are three picks.

define i8 @src(i8 %x) {
  %a = mul i8 %x, 2
  %b = mul i8 %x, 4
  %r = add i8 %a, %b
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  %a = add i8 %x, %x
  %b = add i8 %a, %a
  %r = add i8 %a, %b
  ret i8 %r
}
