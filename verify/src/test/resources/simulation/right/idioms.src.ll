target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @fill(ptr noalias noundef %zeros, ptr noalias noundef %to, ptr noalias noundef %from, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %none = icmp eq i32 %count, 0
  br i1 %none, label %done, label %body
body:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %cleared = getelementptr inbounds i32, ptr %zeros, i64 %i
  store i32 0, ptr %cleared, align 4
  %in = getelementptr inbounds i8, ptr %from, i64 %i
  %byte = load i8, ptr %in, align 1
  %out = getelementptr inbounds i8, ptr %to, i64 %i
  store i8 %byte, ptr %out, align 1
  %next = add nuw nsw i64 %i, 1
  %end = icmp eq i64 %next, %n
  br i1 %end, label %done, label %body
done:
  ret void
}
