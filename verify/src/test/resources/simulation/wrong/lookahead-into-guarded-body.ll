; The source divides only in an iteration, and there may be none.

define i8 @src(i8 noundef %x, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %body]
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %body
body:
  %r = udiv i8 1, %x
  %j = add i8 %i, 1
  br label %loop
exit:
  ret i8 0
}

define i8 @tgt(i8 noundef %x, i8 noundef %n) {
entry:
  %r = udiv i8 1, %x
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %body]
  %d = icmp eq i8 %i, %n
  br i1 %d, label %exit, label %body
body:
  %j = add i8 %i, 1
  br label %loop
exit:
  ret i8 0
}
