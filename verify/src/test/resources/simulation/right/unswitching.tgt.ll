; What opt-22 -passes=loop-mssa(simple-loop-unswitch<nontrivial>) makes of the source.
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

declare void @visit(i32, i32)

define void @grid(ptr noundef %size, i1 noundef %quiet) {
entry:
  br i1 %quiet, label %entry.split.us, label %entry.split

entry.split.us:
  br label %rows.us

rows.us:
  %y.us = phi i32 [ 0, %entry.split.us ], [ %down.us, %row.end.us ]
  %height.us = load i32, ptr %size, align 4
  %more.rows.us = icmp slt i32 %y.us, %height.us
  br i1 %more.rows.us, label %columns.preheader.us, label %done.split.us

columns.preheader.us:
  br label %columns.preheader.split.us.us

row.end.us:
  %down.us = add nsw i32 %y.us, 1
  br label %rows.us

columns.preheader.split.us.us:
  br label %columns.us.us

columns.us.us:
  %x.us.us = phi i32 [ %right.us.us, %cell.end.us.us ], [ 0, %columns.preheader.split.us.us ]
  %more.columns.us.us = icmp slt i32 %x.us.us, %y.us
  br i1 %more.columns.us.us, label %cell.us.us, label %row.end.split.us.us

cell.us.us:
  br label %cell.end.us.us

cell.end.us.us:
  %right.us.us = add nsw i32 %x.us.us, 1
  br label %columns.us.us

row.end.split.us.us:
  br label %row.end.us

done.split.us:
  br label %done

entry.split:
  br label %rows

rows:
  %y = phi i32 [ 0, %entry.split ], [ %down, %row.end ]
  %height = load i32, ptr %size, align 4
  %more.rows = icmp slt i32 %y, %height
  br i1 %more.rows, label %columns.preheader, label %done.split

columns.preheader:
  br label %columns.preheader.split

columns.preheader.split:
  br label %columns

columns:
  %x = phi i32 [ %right, %cell.end ], [ 0, %columns.preheader.split ]
  %more.columns = icmp slt i32 %x, %y
  br i1 %more.columns, label %cell, label %row.end.split

cell:
  br label %loud

loud:
  call void @visit(i32 %x, i32 %y)
  br label %cell.end

cell.end:
  %right = add nsw i32 %x, 1
  br label %columns

row.end.split:
  br label %row.end

row.end:
  %down = add nsw i32 %y, 1
  br label %rows

done.split:
  br label %done

done:
  ret void
}
