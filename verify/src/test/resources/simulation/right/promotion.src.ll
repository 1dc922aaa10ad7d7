target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @total(ptr noalias noundef %sum, ptr noundef %from, i64 noundef %n) {
entry:
  br label %body
body:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %in = getelementptr inbounds i16, ptr %from, i64 %i
  %x = load i16, ptr %in, align 2
  %old = load i16, ptr %sum, align 2
  %new = add i16 %old, %x
  store i16 %new, ptr %sum, align 2
  %next = add nuw i64 %i, 1
  %end = icmp eq i64 %next, %n
  br i1 %end, label %done, label %body
done:
  ret void
}
