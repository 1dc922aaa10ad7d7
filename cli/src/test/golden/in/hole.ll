define i8 @f(i8 %x, i8 %y) {
  %r = xor i8 %x, undef
  %a = add i8 %y, 1
  %b = mul i8 %a, 3
  %c = sub i8 %b, %r
  ret i8 %c
}
