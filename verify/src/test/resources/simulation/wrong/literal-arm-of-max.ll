; The source is at least 5, and the target may be 0.

define i8 @src() {
  %r = call i8 @llvm.smax.i8(i8 undef, i8 5)
  ret i8 %r
}

define i8 @tgt() {
  %c = icmp sge i8 undef, 5
  %d = icmp sgt i8 undef, 5
  %r = select i1 %d, i8 0, i8 5
  ret i8 %r
}
