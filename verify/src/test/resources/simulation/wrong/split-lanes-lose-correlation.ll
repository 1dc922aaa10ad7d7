; With %x undef the source gives 0 or -1, and the target also 0xffff0000.

define i32 @src(i1 %x) {
  %s = sext i1 %x to i32
  %v = bitcast i32 %s to <2 x i16>
  %r = bitcast <2 x i16> %v to i32
  ret i32 %r
}

define i32 @tgt(i1 %x) {
  %s = sext i1 %x to i32
  %v = bitcast i32 %s to <2 x i16>
  %a = extractelement <2 x i16> %v, i32 0
  %b = extractelement <2 x i16> %v, i32 1
  %w = insertelement <2 x i16> poison, i16 %a, i32 0
  %u = insertelement <2 x i16> %w, i16 %b, i32 1
  %r = bitcast <2 x i16> %u to i32
  ret i32 %r
}
