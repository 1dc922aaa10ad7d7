; The source is at most 5, and the target may be 9.

define i8 @src() {
  %r = call i8 @llvm.umin.i8(i8 undef, i8 5)
  ret i8 %r
}

define i8 @tgt() {
  %d = icmp ult i8 undef, 5
  %r = select i1 %d, i8 9, i8 5
  ret i8 %r
}
