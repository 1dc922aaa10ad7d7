define i32 @clamp(i32 noundef %x) {
  %low = call i32 @llvm.smax.i32(i32 %x, i32 0)
  %r = call i32 @llvm.umin.i32(i32 %low, i32 255)
  ret i32 %r
}

define i1 @is_digit(i8 noundef %c) {
  %offset = add i8 %c, -48
  %r = icmp ult i8 %offset, 10
  ret i1 %r
}
