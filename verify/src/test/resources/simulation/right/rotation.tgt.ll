; What opt-22 -passes=loop-rotate makes of the source.
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

declare void @visit(i32, i32)

define void @grid(ptr noundef %size, i1 noundef %quiet) {
entry:
  %height3 = load i32, ptr %size, align 4
  %more.rows4 = icmp slt i32 0, %height3
  br i1 %more.rows4, label %columns.preheader.lr.ph, label %done

columns.preheader.lr.ph:
  br label %columns.preheader

columns.preheader:
  %y5 = phi i32 [ 0, %columns.preheader.lr.ph ], [ %down, %row.end ]
  %more.columns1 = icmp slt i32 0, %y5
  br i1 %more.columns1, label %cell.lr.ph, label %row.end

cell.lr.ph:
  br label %cell

cell:
  %x2 = phi i32 [ 0, %cell.lr.ph ], [ %right, %cell.end ]
  br i1 %quiet, label %cell.end, label %loud

loud:
  call void @visit(i32 %x2, i32 %y5)
  br label %cell.end

cell.end:
  %right = add nsw i32 %x2, 1
  %more.columns = icmp slt i32 %right, %y5
  br i1 %more.columns, label %cell, label %columns.row.end_crit_edge

columns.row.end_crit_edge:
  br label %row.end

row.end:
  %down = add nsw i32 %y5, 1
  %height = load i32, ptr %size, align 4
  %more.rows = icmp slt i32 %down, %height
  br i1 %more.rows, label %columns.preheader, label %rows.done_crit_edge

rows.done_crit_edge:
  br label %done

done:
  ret void
}
