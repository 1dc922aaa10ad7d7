; The target never writes the second byte.

define void @src(ptr noundef %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  store i16 -1, ptr %p
  store i8 %i, ptr %p
  %j = add i8 %i, 1
  %d = icmp eq i8 %j, %n
  br i1 %d, label %exit, label %loop
exit:
  ret void
}

define void @tgt(ptr noundef %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %j = add i8 %i, 1
  %d = icmp eq i8 %j, %n
  br i1 %d, label %exit, label %loop
exit:
  store i8 %i, ptr %p
  ret void
}
