; Two freezes of undef may pick differently.

define i8 @src(i8 noundef %y, ptr noundef %p, i64 noundef %i) {
  %x = and i8 undef, %y
  %q = getelementptr i8, ptr %p, i64 %i
  store i8 %x, ptr %p
  %v = load i8, ptr %q
  %c = icmp eq i64 %i, 0
  call void @llvm.assume(i1 %c)
  %fx = freeze i8 %x
  %r = mul i8 %fx, 2
  ret i8 %r
}

define i8 @tgt(i8 noundef %y, ptr noundef %p, i64 noundef %i) {
  %x = and i8 undef, %y
  %q = getelementptr i8, ptr %p, i64 %i
  store i8 %x, ptr %p
  %v = load i8, ptr %q
  %fx = freeze i8 %x
  %fv = freeze i8 %v
  %r = add i8 %fx, %fv
  ret i8 %r
}
