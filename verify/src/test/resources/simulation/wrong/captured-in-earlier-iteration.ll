; From the second iteration @f may write %a.
declare void @f()
declare void @keep(ptr)
declare i1 @more()
define i8 @src() {
entry:
  %a = alloca i8
  br label %loop
loop:
  store i8 1, ptr %a
  call void @f()
  %v = load i8, ptr %a
  call void @keep(ptr %a)
  %c = call i1 @more()
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %v
}
define i8 @tgt() {
entry:
  %a = alloca i8
  br label %loop
loop:
  store i8 1, ptr %a
  call void @f()
  %v = load i8, ptr %a
  call void @keep(ptr %a)
  %c = call i1 @more()
  br i1 %c, label %loop, label %exit
exit:
  ret i8 1
}
