; The source's sum is poison on overflow, where the values differ, and is not used.

define i16 @src(i8 noundef %x) {
  %a = add nsw i8 %x, 1
  %w = sext i8 %a to i16
  %b = add i8 %x, 1
  %z = zext i8 %b to i16
  ret i16 %z
}

define i16 @tgt(i8 noundef %x) {
  %s = sext i8 %x to i16
  %w = add i16 %s, 1
  ret i16 %w
}
