define ptr @last(ptr noundef %list, ptr noundef writeonly %out) {
entry:
  br label %loop

loop:
  %node = phi ptr [ %list, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %node, align 8
  %more.not = icmp eq ptr %next, null
  br i1 %more.not, label %exit, label %loop

exit:
  store ptr %node, ptr %out, align 8
  ret ptr %out
}
