; With %c false and %y = 1, the target's sum may be odd.

define i16 @src(i16 noundef %y, i1 noundef %c) {
entry:
  %a = alloca i32
  %b = alloca i16
  %x = and i16 undef, %y
  br i1 %c, label %l, label %r
l:
  %d = call noundef i16 @llvm.umin.i16(i16 %x, i16 10000)
  store i16 %d, ptr %b
  %e = load i16, ptr %b
  ret i16 0
r:
  %m = call i16 @llvm.umin.i16(i16 %x, i16 10000)
  %s = mul i16 %m, 2
  ret i16 %s
}

define i16 @tgt(i16 noundef %y, i1 noundef %c) {
entry:
  %a = alloca i32
  %b = alloca i16
  %x = and i16 undef, %y
  br i1 %c, label %l, label %r
l:
  ret i16 0
r:
  %n = zext i16 %x to i32
  %m = call i32 @llvm.umin.i32(i32 %n, i32 10000)
  store i32 %m, ptr %a
  %v = load i16, ptr %a
  %s = add i16 %v, %v
  ret i16 %s
}
