; With %c false and %y = 1, the target's sum may be odd.

define i8 @src(i8 noundef %y, i1 noundef %c) {
entry:
  %a = alloca i8
  %x = and i8 undef, %y
  br i1 %c, label %l, label %r
l:
  %d = call noundef i8 @llvm.umin.i8(i8 %x, i8 100)
  store i8 %d, ptr %a
  ret i8 0
r:
  %m = call i8 @llvm.umin.i8(i8 %x, i8 100)
  %s = mul i8 %m, 2
  ret i8 %s
}

define i8 @tgt(i8 noundef %y, i1 noundef %c) {
entry:
  %a = alloca i8
  %x = and i8 undef, %y
  br i1 %c, label %l, label %r
l:
  ret i8 0
r:
  %m = call i8 @llvm.umin.i8(i8 %x, i8 100)
  store i8 %m, ptr %a
  %v = load i8, ptr %a
  %s = add i8 %v, %v
  ret i8 %s
}
