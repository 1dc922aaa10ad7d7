; With %x undef the source's low half is 0 or -1, and the target's may be 0x00ff.

define i32 @src(i1 %x, ptr noundef %p, ptr noundef %q) {
  %s = sext i1 %x to i32
  store i32 %s, ptr %p
  store i8 0, ptr %q
  %m = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %m
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @tgt(i1 %x, ptr noundef %p, ptr noundef %q) {
  %s = sext i1 %x to i32
  store i32 %s, ptr %p
  store i8 0, ptr %q
  %m = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %m
  %a = load i8, ptr %p
  %h = getelementptr i8, ptr %p, i64 2
  %b = load i16, ptr %h
  %az = zext i8 %a to i32
  %bz = zext i16 %b to i32
  %bs = shl i32 %bz, 16
  %r = or i32 %az, %bs
  ret i32 %r
}
