; What opt-22 -passes=indvars makes of the source.
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @scale(ptr noalias noundef %to, ptr noundef %from, ptr noundef %factor, i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %body.preheader, label %done

body.preheader:
  %wide.trip.count = zext i32 %n to i64
  br label %body

body:
  %indvars.iv = phi i64 [ 0, %body.preheader ], [ %indvars.iv.next, %body ]
  %in = getelementptr inbounds i32, ptr %from, i64 %indvars.iv
  %x = load i32, ptr %in, align 4
  %k = load i32, ptr %factor, align 4
  %y = xor i32 %x, %k
  %out = getelementptr inbounds i32, ptr %to, i64 %indvars.iv
  store i32 %y, ptr %out, align 4
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond = icmp ne i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond, label %body, label %done.loopexit

done.loopexit:
  br label %done

done:
  ret void
}
