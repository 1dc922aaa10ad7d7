target datalayout = "E-p:32:32"

@g = external global [2 x i8]

define i8 @src(ptr %p) {
entry:
  %q = load ptr, ptr %p
  %v = load i8, ptr %q
  %w = load i8, ptr @g
  ret i8 %w
}

define i8 @tgt(ptr %p) {
entry:
  %q = load ptr, ptr %p
  %v = load i8, ptr %q
  ret i8 %v
}
