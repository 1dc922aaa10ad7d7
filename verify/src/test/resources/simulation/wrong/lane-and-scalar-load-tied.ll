; The byte is undef, so the two loads may differ.
declare void @llvm.assume(i1)
define i8 @src(i64 noundef %i, i64 noundef %j) {
  %a = alloca [4 x i8]
  %g = getelementptr i8, ptr %a, i64 %i
  %h = getelementptr i8, ptr %a, i64 %j
  %e = icmp eq i64 %i, %j
  call void @llvm.assume(i1 %e)
  store i8 undef, ptr %g
  %v = load <2 x i8>, ptr %h, align 1
  %s = load i8, ptr %h
  %l = extractelement <2 x i8> %v, i32 0
  %r = sub i8 %l, %s
  ret i8 0
}
define i8 @tgt(i64 noundef %i, i64 noundef %j) {
  %a = alloca [4 x i8]
  %g = getelementptr i8, ptr %a, i64 %i
  %h = getelementptr i8, ptr %a, i64 %j
  %e = icmp eq i64 %i, %j
  call void @llvm.assume(i1 %e)
  store i8 undef, ptr %g
  %v = load <2 x i8>, ptr %h, align 1
  %s = load i8, ptr %h
  %l = extractelement <2 x i8> %v, i32 0
  %r = sub i8 %l, %s
  ret i8 %r
}
