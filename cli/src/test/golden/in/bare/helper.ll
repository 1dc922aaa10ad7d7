define i8 @helper() {
  ret i8 0
}
