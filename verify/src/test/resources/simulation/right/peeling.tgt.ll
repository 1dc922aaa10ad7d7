; What opt-22 -passes=loop-unroll -unroll-peel-count=2 makes of the source.
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @scale(ptr noalias noundef %to, ptr noundef %from, ptr noundef %factor, i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %body.preheader, label %done

body.preheader:
  br label %body.peel.begin

body.peel.begin:
  br label %body.peel

body.peel:
  %wide.peel = sext i32 0 to i64
  %in.peel = getelementptr inbounds i32, ptr %from, i64 %wide.peel
  %x.peel = load i32, ptr %in.peel, align 4
  %k.peel = load i32, ptr %factor, align 4
  %y.peel = xor i32 %x.peel, %k.peel
  %out.peel = getelementptr inbounds i32, ptr %to, i64 %wide.peel
  store i32 %y.peel, ptr %out.peel, align 4
  %next.peel = add nsw i32 0, 1
  %more.peel = icmp slt i32 %next.peel, %n
  br i1 %more.peel, label %body.peel.next, label %done.loopexit

body.peel.next:
  br label %body.peel2

body.peel2:
  %wide.peel3 = sext i32 %next.peel to i64
  %in.peel4 = getelementptr inbounds i32, ptr %from, i64 %wide.peel3
  %x.peel5 = load i32, ptr %in.peel4, align 4
  %k.peel6 = load i32, ptr %factor, align 4
  %y.peel7 = xor i32 %x.peel5, %k.peel6
  %out.peel8 = getelementptr inbounds i32, ptr %to, i64 %wide.peel3
  store i32 %y.peel7, ptr %out.peel8, align 4
  %next.peel9 = add nsw i32 %next.peel, 1
  %more.peel10 = icmp slt i32 %next.peel9, %n
  br i1 %more.peel10, label %body.peel.next1, label %done.loopexit

body.peel.next1:
  br label %body.peel.next11

body.peel.next11:
  br label %body.preheader.peel.newph

body.preheader.peel.newph:
  br label %body

body:
  %i = phi i32 [ %next, %body ], [ %next.peel9, %body.preheader.peel.newph ]
  %wide = sext i32 %i to i64
  %in = getelementptr inbounds i32, ptr %from, i64 %wide
  %x = load i32, ptr %in, align 4
  %k = load i32, ptr %factor, align 4
  %y = xor i32 %x, %k
  %out = getelementptr inbounds i32, ptr %to, i64 %wide
  store i32 %y, ptr %out, align 4
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %body, label %done.loopexit.loopexit, !llvm.loop !0

done.loopexit.loopexit:
  br label %done.loopexit

done.loopexit:
  br label %done

done:
  ret void
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.peeled.count", i32 2}
!2 = !{!"llvm.loop.unroll.disable"}
