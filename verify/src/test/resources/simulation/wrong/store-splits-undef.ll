; With %x undef the source stores 0 or -1, and the target also 0xffff0000.

define void @src(i1 %x, ptr noundef %p) {
  %s = sext i1 %x to i32
  %v = bitcast i32 %s to <2 x i16>
  store <2 x i16> %v, ptr %p
  ret void
}

define void @tgt(i1 %x, ptr noundef %p) {
  %s = sext i1 %x to i32
  %v = bitcast i32 %s to <2 x i16>
  %a = extractelement <2 x i16> %v, i32 0
  %b = extractelement <2 x i16> %v, i32 1
  store i16 %a, ptr %p
  %q = getelementptr i8, ptr %p, i64 2
  store i16 %b, ptr %q
  ret void
}
