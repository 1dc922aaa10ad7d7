target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @scale(ptr noalias noundef %to, ptr noundef %from, ptr noundef %factor, i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %body, label %done
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %wide = sext i32 %i to i64
  %in = getelementptr inbounds i32, ptr %from, i64 %wide
  %x = load i32, ptr %in, align 4
  %k = load i32, ptr %factor, align 4
  %y = xor i32 %x, %k
  %out = getelementptr inbounds i32, ptr %to, i64 %wide
  store i32 %y, ptr %out, align 4
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %body, label %done
done:
  ret void
}
