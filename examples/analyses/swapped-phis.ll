; Two phis trade their values in every iteration, so each is always 10 or 20.
declare i1 @again()

define i8 @swapped() {
entry:
  br label %loop
loop:
  %left = phi i8 [ 10, %entry ], [ %right, %loop ]
  %right = phi i8 [ 20, %entry ], [ %left, %loop ]
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  ret i8 %left
}
