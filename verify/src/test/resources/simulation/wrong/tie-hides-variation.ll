; The load is undef in its low bit, so the branch is undefined.

define i8 @src(i8 noundef %y, ptr noundef %p, i64 noundef %i) {
  %x = and i8 undef, %y
  %q = getelementptr i8, ptr %p, i64 %i
  store i8 %x, ptr %p
  %v = load i8, ptr %q
  %c = icmp eq i64 %i, 0
  call void @llvm.assume(i1 %c)
  ret i8 0
}

define i8 @tgt(i8 noundef %y, ptr noundef %p, i64 noundef %i) {
  %x = and i8 undef, %y
  %q = getelementptr i8, ptr %p, i64 %i
  store i8 %x, ptr %p
  %v = load i8, ptr %q, !noundef !{}
  ret i8 0
}
