; The inner loop writes what the outer one loads.

define i8 @src(ptr noundef %p, i8 noundef %n) {
entry:
  br label %outer
outer:
  %k = phi i8 [0, %entry], [%l, %tail]
  %v = load i8, ptr %p
  br label %inner
inner:
  %i = phi i8 [0, %outer], [%j, %body]
  %d = icmp eq i8 %i, %n
  br i1 %d, label %tail, label %body
body:
  store i8 %i, ptr %p
  %j = add i8 %i, 1
  br label %inner
tail:
  %l = add i8 %k, 1
  %e = icmp eq i8 %k, %n
  br i1 %e, label %exit, label %outer
exit:
  ret i8 %v
}

define i8 @tgt(ptr noundef %p, i8 noundef %n) {
entry:
  %v = load i8, ptr %p
  br label %outer
outer:
  %k = phi i8 [0, %entry], [%l, %tail]
  br label %inner
inner:
  %i = phi i8 [0, %outer], [%j, %body]
  %d = icmp eq i8 %i, %n
  br i1 %d, label %tail, label %body
body:
  store i8 %i, ptr %p
  %j = add i8 %i, 1
  br label %inner
tail:
  %l = add i8 %k, 1
  %e = icmp eq i8 %k, %n
  br i1 %e, label %exit, label %outer
exit:
  ret i8 %v
}
