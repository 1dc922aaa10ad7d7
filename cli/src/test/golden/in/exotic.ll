define void @src() {
  fence seq_cst
  ret void
}

define void @tgt() {
  ret void
}
