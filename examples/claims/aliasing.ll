define i8 @overwritten(ptr %p, ptr %q) {
  store i8 5, ptr %p
  store i8 6, ptr %q
  %a = load i8, ptr %p
  ; claim: %a in [5,7)
  ; claim: %a in [5,6)
  ret i8 %a
}
