; %q is %a, which holds 1 in the source and 2 in the target.
declare void @f()
define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f()
  %i = ptrtoint ptr %a to i64
  %q = inttoptr i64 %i to ptr
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt() {
  %a = alloca i8
  store i8 2, ptr %a
  call void @f()
  %i = ptrtoint ptr %a to i64
  %q = inttoptr i64 %i to ptr
  %v = load i8, ptr %q
  ret i8 %v
}
