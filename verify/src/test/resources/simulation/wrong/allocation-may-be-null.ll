; The allocation may fail.
declare void @f()
declare void @keep(ptr)
declare i1 @more()
declare ptr @malloc(i64)
declare void @free(ptr)
define void @src() {
entry:
  %p = call ptr @malloc(i64 4)
  %z = icmp eq ptr %p, null
  br i1 %z, label %e, label %l
l:
  br label %e
e:
  call void @keep(ptr %p)
  ret void
}
define void @tgt() {
entry:
  %p = call ptr @malloc(i64 4)
  %v = load i8, ptr %p
  %z = icmp eq ptr %p, null
  br i1 %z, label %e, label %l
l:
  br label %e
e:
  call void @keep(ptr %p)
  ret void
}
