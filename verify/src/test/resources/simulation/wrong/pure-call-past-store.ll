; The callee reads what is stored between the calls.
declare i8 @g(ptr) memory(read) willreturn nounwind

define i8 @src(ptr noundef %p) {
  %a = call i8 @g(ptr %p)
  store i8 1, ptr %p
  %b = call i8 @g(ptr %p)
  ret i8 %b
}

define i8 @tgt(ptr noundef %p) {
  %a = call i8 @g(ptr %p)
  store i8 1, ptr %p
  ret i8 %a
}
