; The source's result is one value, and the target's is undef.

define i8 @src() {
  %f = freeze i8 undef
  ret i8 %f
}

define i8 @tgt() {
  ret i8 undef
}
