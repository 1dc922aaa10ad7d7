; With %c false and %y negative, the target passes undef to noundef.

define i16 @src(i16 noundef %y, i1 noundef %c, ptr noundef %p, i64 noundef %i) {
entry:
  %x = and i16 undef, %y
  %q = getelementptr i8, ptr %p, i64 %i
  %e = icmp eq i64 %i, 0
  call void @llvm.assume(i1 %e)
  store i16 %x, ptr %p
  %v = load i16, ptr %q
  br i1 %c, label %l, label %r
l:
  %d = call noundef i16 @llvm.umin.i16(i16 %x, i16 -2)
  %h = lshr i16 %d, 15
  ret i16 0
r:
  ret i16 0
}

define i16 @tgt(i16 noundef %y, i1 noundef %c, ptr noundef %p, i64 noundef %i) {
entry:
  %x = and i16 undef, %y
  %q = getelementptr i8, ptr %p, i64 %i
  %e = icmp eq i64 %i, 0
  call void @llvm.assume(i1 %e)
  store i16 %x, ptr %p
  %v = load i16, ptr %q
  br i1 %c, label %l, label %r
l:
  ret i16 0
r:
  %h = lshr i16 %v, 15
  %s = call noundef i16 @llvm.bswap.i16(i16 %h)
  ret i16 0
}
