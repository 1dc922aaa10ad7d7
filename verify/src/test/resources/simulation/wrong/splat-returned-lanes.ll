; The source's lanes come from one pick of %x.

define <2 x i8> @src(<2 x i8> noundef %v, i1 %c) {
  %r = select i1 %c, <2 x i8> %v, <2 x i8> zeroinitializer
  ret <2 x i8> %r
}

define <2 x i8> @tgt(<2 x i8> noundef %v, i1 %c) {
  %a = insertelement <2 x i1> poison, i1 %c, i32 0
  %b = shufflevector <2 x i1> %a, <2 x i1> poison, <2 x i32> zeroinitializer
  %r = select <2 x i1> %b, <2 x i8> %v, <2 x i8> zeroinitializer
  ret <2 x i8> %r
}
