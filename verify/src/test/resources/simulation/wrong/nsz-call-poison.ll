; An unknown callee need not pass poison on.
declare float @g(float) memory(none) willreturn nounwind

define float @src() {
  %r = call nsz float @g(float poison)
  ret float %r
}

define float @tgt() {
  ret float poison
}
