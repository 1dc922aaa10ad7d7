; With %x undef the sum and the flag come from one pick in the source, and from two in the target.

define {i8, i1} @src(i8 %x) {
  %v = call {i8, i1} @llvm.uadd.with.overflow.i8(i8 %x, i8 1)
  ret {i8, i1} %v
}

define {i8, i1} @tgt(i8 %x) {
  %v = call {i8, i1} @llvm.uadd.with.overflow.i8(i8 %x, i8 1)
  %a = extractvalue {i8, i1} %v, 0
  %b = extractvalue {i8, i1} %v, 1
  %w = insertvalue {i8, i1} poison, i8 %a, 0
  %u = insertvalue {i8, i1} %w, i1 %b, 1
  ret {i8, i1} %u
}
