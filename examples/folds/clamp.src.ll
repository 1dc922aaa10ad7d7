; Before a transformation. clamp.tgt.ll has the same functions after it.
define i32 @clamp(i32 noundef %x) {
  %negative = icmp slt i32 %x, 0
  %low = select i1 %negative, i32 0, i32 %x
  %large = icmp sgt i32 %low, 255
  %r = select i1 %large, i32 255, i32 %low
  ret i32 %r
}

define i1 @is_digit(i8 noundef %c) {
  %above = icmp uge i8 %c, 48
  %below = icmp ule i8 %c, 57
  %r = and i1 %above, %below
  ret i1 %r
}
