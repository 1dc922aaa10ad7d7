; Right: two masks that share no bit make an "or" out of an "add".
define i32 @src(i32 %x, i32 %y) {
  %low = and i32 %x, 255
  %high = shl i32 %y, 8
  %r = add i32 %low, %high
  ret i32 %r
}

define i32 @tgt(i32 %x, i32 %y) {
  %low = and i32 %x, 255
  %high = shl i32 %y, 8
  %r = or disjoint i32 %low, %high
  ret i32 %r
}
