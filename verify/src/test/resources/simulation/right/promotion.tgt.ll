; What opt-22 -passes=loop-mssa(licm) makes of the source.
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @total(ptr noalias noundef %sum, ptr noundef %from, i64 noundef %n) {
entry:
  %sum.promoted = load i16, ptr %sum, align 2
  br label %body

body:
  %new1 = phi i16 [ %sum.promoted, %entry ], [ %new, %body ]
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %in = getelementptr inbounds i16, ptr %from, i64 %i
  %x = load i16, ptr %in, align 2
  %new = add i16 %new1, %x
  %next = add nuw i64 %i, 1
  %end = icmp eq i64 %next, %n
  br i1 %end, label %done, label %body

done:
  %new.lcssa = phi i16 [ %new, %body ]
  store i16 %new.lcssa, ptr %sum, align 2
  ret void
}
