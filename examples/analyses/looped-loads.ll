; Two lengths are loaded, and change places a hundred times. Both stay lengths.
define i32 @lengths(ptr %first, ptr %second) {
entry:
  %m = load i32, ptr %first, !range !0
  %n = load i32, ptr %second, !range !0
  br label %loop
loop:
  %this = phi i32 [ %m, %entry ], [ %that, %loop ]
  %that = phi i32 [ %n, %entry ], [ %this, %loop ]
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret i32 %this
}

!0 = !{i32 0, i32 2147483647}
