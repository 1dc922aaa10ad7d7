; The block has been freed.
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
  call void @free(ptr %p)
  br label %e
e:
  call void @keep(ptr %p)
  ret void
}
define void @tgt() {
entry:
  %p = call ptr @malloc(i64 4)
  %z = icmp eq ptr %p, null
  br i1 %z, label %e, label %l
l:
  call void @free(ptr %p)
  %v = load i8, ptr %p
  br label %e
e:
  call void @keep(ptr %p)
  ret void
}
