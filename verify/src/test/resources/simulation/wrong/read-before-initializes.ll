; The target reads %p before it has initialised it.

define void @src(ptr noundef initializes((0, 1)) %p) {
  store i8 1, ptr %p
  %v = load i8, ptr %p
  ret void
}

define void @tgt(ptr noundef initializes((0, 1)) %p) {
  %v = load i8, ptr %p
  store i8 1, ptr %p
  ret void
}
