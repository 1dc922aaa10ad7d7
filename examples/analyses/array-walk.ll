; for (int *p = first; p != last; p++) *p = 0;
define void @clear(ptr noundef %first, ptr noundef %last) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %body ]
  %done = icmp eq ptr %p, %last
  br i1 %done, label %exit, label %body
body:
  store i32 0, ptr %p
  %next = getelementptr inbounds i32, ptr %p, i64 1
  br label %loop
exit:
  ret void
}
