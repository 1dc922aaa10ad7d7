target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

declare void @visit(i32, i32)
define void @grid(ptr noundef %size, i1 noundef %quiet) {
entry:
  br label %rows
rows:
  %y = phi i32 [ 0, %entry ], [ %down, %row.end ]
  %height = load i32, ptr %size, align 4
  %more.rows = icmp slt i32 %y, %height
  br i1 %more.rows, label %columns, label %done
columns:
  %x = phi i32 [ 0, %rows ], [ %right, %cell.end ]
  %more.columns = icmp slt i32 %x, %y
  br i1 %more.columns, label %cell, label %row.end
cell:
  br i1 %quiet, label %cell.end, label %loud
loud:
  call void @visit(i32 %x, i32 %y)
  br label %cell.end
cell.end:
  %right = add nsw i32 %x, 1
  br label %columns
row.end:
  %down = add nsw i32 %y, 1
  br label %rows
done:
  ret void
}
