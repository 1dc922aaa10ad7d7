; Five calls under five memories may give five results.
declare noundef i8 @g() memory(read) willreturn nounwind

define i1 @src(ptr noundef %p) {
  %a = call i8 @g()
  store i8 1, ptr %p
  %b = call i8 @g()
  store i8 2, ptr %p
  %c = call i8 @g()
  store i8 3, ptr %p
  %d = call i8 @g()
  store i8 4, ptr %p
  %e = call i8 @g()
  %1 = icmp eq i8 %a, %b
  %2 = icmp eq i8 %a, %c
  %3 = icmp eq i8 %a, %d
  %4 = icmp eq i8 %a, %e
  %5 = icmp eq i8 %b, %c
  %6 = icmp eq i8 %b, %d
  %7 = icmp eq i8 %b, %e
  %8 = icmp eq i8 %c, %d
  %9 = icmp eq i8 %c, %e
  %10 = icmp eq i8 %d, %e
  %11 = or i1 %1, %2
  %12 = or i1 %3, %4
  %13 = or i1 %5, %6
  %14 = or i1 %7, %8
  %15 = or i1 %9, %10
  %16 = or i1 %11, %12
  %17 = or i1 %13, %14
  %18 = or i1 %16, %17
  %19 = or i1 %18, %15
  ret i1 %19
}

define i1 @tgt(ptr noundef %p) {
  store i8 4, ptr %p
  ret i1 true
}
