; Neither %ahead nor %behind has a flag, but each is close to a counter that has.
define void @two_ahead(ptr %flag) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %ahead = add i32 %next, 1
  %wide = zext i32 %ahead to i64
  %more = load volatile i1, ptr %flag
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @one_behind(ptr %flag) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 3
  %behind = add i32 %next, -1
  %wide = sext i32 %behind to i64
  %more = load volatile i1, ptr %flag
  br i1 %more, label %loop, label %done
done:
  ret void
}
