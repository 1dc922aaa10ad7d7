; What opt-22 -passes=loop-unroll -unroll-runtime -unroll-count=4 makes of the source.
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @scale(ptr noalias noundef %to, ptr noundef %from, ptr noundef %factor, i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %body.preheader, label %done

body.preheader:
  %0 = add i32 %n, -1
  %xtraiter = and i32 %n, 3
  %1 = icmp ult i32 %0, 3
  br i1 %1, label %body.epil.preheader, label %body.preheader.new

body.preheader.new:
  %unroll_iter = sub i32 %n, %xtraiter
  br label %body

body:
  %i = phi i32 [ 0, %body.preheader.new ], [ %next.3, %body ]
  %niter = phi i32 [ 0, %body.preheader.new ], [ %niter.next.3, %body ]
  %wide = sext i32 %i to i64
  %in = getelementptr inbounds i32, ptr %from, i64 %wide
  %x = load i32, ptr %in, align 4
  %k = load i32, ptr %factor, align 4
  %y = xor i32 %x, %k
  %out = getelementptr inbounds i32, ptr %to, i64 %wide
  store i32 %y, ptr %out, align 4
  %next = add nuw nsw i32 %i, 1
  %wide.1 = sext i32 %next to i64
  %in.1 = getelementptr inbounds i32, ptr %from, i64 %wide.1
  %x.1 = load i32, ptr %in.1, align 4
  %y.1 = xor i32 %x.1, %k
  %out.1 = getelementptr inbounds i32, ptr %to, i64 %wide.1
  store i32 %y.1, ptr %out.1, align 4
  %next.1 = add nuw nsw i32 %i, 2
  %wide.2 = sext i32 %next.1 to i64
  %in.2 = getelementptr inbounds i32, ptr %from, i64 %wide.2
  %x.2 = load i32, ptr %in.2, align 4
  %y.2 = xor i32 %x.2, %k
  %out.2 = getelementptr inbounds i32, ptr %to, i64 %wide.2
  store i32 %y.2, ptr %out.2, align 4
  %next.2 = add nuw nsw i32 %i, 3
  %wide.3 = sext i32 %next.2 to i64
  %in.3 = getelementptr inbounds i32, ptr %from, i64 %wide.3
  %x.3 = load i32, ptr %in.3, align 4
  %y.3 = xor i32 %x.3, %k
  %out.3 = getelementptr inbounds i32, ptr %to, i64 %wide.3
  store i32 %y.3, ptr %out.3, align 4
  %next.3 = add nsw i32 %i, 4
  %niter.next.3 = add i32 %niter, 4
  %niter.ncmp.3 = icmp ne i32 %niter.next.3, %unroll_iter
  br i1 %niter.ncmp.3, label %body, label %done.loopexit.unr-lcssa, !llvm.loop !0

done.loopexit.unr-lcssa:
  %i.unr = phi i32 [ %next.3, %body ]
  %lcmp.mod = icmp ne i32 %xtraiter, 0
  br i1 %lcmp.mod, label %body.epil.preheader, label %done.loopexit

body.epil.preheader:
  %i.epil.init = phi i32 [ 0, %body.preheader ], [ %i.unr, %done.loopexit.unr-lcssa ]
  %lcmp.mod1 = icmp ne i32 %xtraiter, 0
  call void @llvm.assume(i1 %lcmp.mod1)
  br label %body.epil

body.epil:
  %i.epil = phi i32 [ %next.epil, %body.epil ], [ %i.epil.init, %body.epil.preheader ]
  %epil.iter = phi i32 [ 0, %body.epil.preheader ], [ %epil.iter.next, %body.epil ]
  %wide.epil = sext i32 %i.epil to i64
  %in.epil = getelementptr inbounds i32, ptr %from, i64 %wide.epil
  %x.epil = load i32, ptr %in.epil, align 4
  %k.epil = load i32, ptr %factor, align 4
  %y.epil = xor i32 %x.epil, %k.epil
  %out.epil = getelementptr inbounds i32, ptr %to, i64 %wide.epil
  store i32 %y.epil, ptr %out.epil, align 4
  %next.epil = add nsw i32 %i.epil, 1
  %more.epil = icmp slt i32 %next.epil, %n
  %epil.iter.next = add i32 %epil.iter, 1
  %epil.iter.cmp = icmp ne i32 %epil.iter.next, %xtraiter
  br i1 %epil.iter.cmp, label %body.epil, label %done.loopexit.epilog-lcssa, !llvm.loop !2

done.loopexit.epilog-lcssa:
  br label %done.loopexit

done.loopexit:
  br label %done

done:
  ret void
}

declare void @llvm.assume(i1 noundef) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = distinct !{!2, !1}
