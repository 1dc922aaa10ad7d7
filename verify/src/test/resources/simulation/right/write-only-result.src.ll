; Nothing is read through %out, though it is returned and the list's pointers could be any.
define ptr @last(ptr noundef %list, ptr noundef writeonly %out) {
entry:
  br label %loop

loop:
  %node = phi ptr [ %list, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %node
  %more = icmp ne ptr %next, null
  br i1 %more, label %loop, label %exit

exit:
  store ptr %node, ptr %out
  ret ptr %out
}
