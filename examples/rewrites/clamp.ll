define i32 @clamp(i32 %x) {
  %n = xor i32 %x, -1
  %c = icmp sgt i32 %n, -256
  %m = select i1 %c, i32 %n, i32 -256
  %r = sub i32 0, %m
  ret i32 %r
}
