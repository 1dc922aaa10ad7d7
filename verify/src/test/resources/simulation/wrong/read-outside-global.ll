; The target reads before the start of the global.
@g = global [4 x i8] zeroinitializer

define i8 @src() {
  %v = load i8, ptr @g
  ret i8 %v
}

define i8 @tgt() {
  %v = load i8, ptr @g
  %w = load i8, ptr getelementptr (i8, ptr @g, i64 -1)
  ret i8 %v
}
