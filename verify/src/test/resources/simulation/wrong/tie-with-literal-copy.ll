; Both places hold undef.

define i8 @src(ptr noundef %p, i64 noundef %i) {
  %q = getelementptr i8, ptr %p, i64 %i
  store i8 undef, ptr %p
  %v = load i8, ptr %q
  %c = icmp eq i64 %i, 0
  call void @llvm.assume(i1 %c)
  ret i8 0
}

define i8 @tgt(ptr noundef %p, i64 noundef %i) {
  %q = getelementptr i8, ptr %p, i64 %i
  store i8 undef, ptr %p
  %v = load i8, ptr %q
  %r = sub i8 %v, undef
  ret i8 %r
}
