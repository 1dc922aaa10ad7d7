; %guarded and %plain take the same steps, but only %guarded's add has a flag.
define i8 @twins() {
entry:
  br label %loop
loop:
  %guarded = phi i8 [ 250, %entry ], [ %guarded.next, %loop ]
  %plain = phi i8 [ 250, %entry ], [ %plain.next, %loop ]
  %guarded.next = add nuw i8 %guarded, 3
  %plain.next = add i8 %plain, 3
  %done = icmp eq i8 %plain, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %plain
}
