; Only true shows the difference, so the witness is no solver's choice.
define i1 @src(i1 noundef %x) {
  %r = add i1 %x, true
  ret i1 %r
}
define i1 @tgt(i1 noundef %x) {
  %r = add nuw i1 %x, true
  ret i1 %r
}
