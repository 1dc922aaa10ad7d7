; The slot holds 1 only in the first iteration, where it is not reset.

define i8 @src(i8 noundef %n) {
entry:
  %a = alloca i8
  store i8 1, ptr %a
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %body]
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %body
body:
  store i8 2, ptr %a
  %j = add i8 %i, 1
  br label %loop
exit:
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt(i8 noundef %n) {
  ret i8 1
}
