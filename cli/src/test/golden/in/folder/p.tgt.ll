define i8 @added() {
  ret i8 1
}
define i8 @kept(i8 %x) {
  ret i8 %x
}
