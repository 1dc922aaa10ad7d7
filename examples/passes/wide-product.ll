; LLVM 14's instcombine takes this for a test of 8-bit overflow, although the product of two i8
; values can itself wrap at i12.
define i1 @exceeds_byte(i8 %a, i8 %b) {
  %wide.a = zext i8 %a to i12
  %wide.b = zext i8 %b to i12
  %product = mul i12 %wide.a, %wide.b
  %r = icmp ugt i12 %product, 255
  ret i1 %r
}
