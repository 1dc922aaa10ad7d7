; What opt-22 -passes=loop-vectorize -force-vector-width=2 -force-vector-interleave=1 makes of the source.
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define i16 @sum(ptr noundef %from, i64 noundef %n) {
entry:
  %min.iters.check = icmp ult i64 %n, 2
  br i1 %min.iters.check, label %scalar.ph, label %vector.ph

vector.ph:
  %n.mod.vf = urem i64 %n, 2
  %n.vec = sub i64 %n, %n.mod.vf
  br label %vector.body

vector.body:
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.phi = phi <2 x i16> [ zeroinitializer, %vector.ph ], [ %1, %vector.body ]
  %0 = getelementptr inbounds i16, ptr %from, i64 %index
  %wide.load = load <2 x i16>, ptr %0, align 2
  %1 = add <2 x i16> %vec.phi, %wide.load
  %index.next = add nuw i64 %index, 2
  %2 = icmp eq i64 %index.next, %n.vec
  br i1 %2, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:
  %3 = call i16 @llvm.vector.reduce.add.v2i16(<2 x i16> %1)
  %cmp.n = icmp eq i64 %n, %n.vec
  br i1 %cmp.n, label %done, label %scalar.ph

scalar.ph:
  %bc.resume.val = phi i64 [ %n.vec, %middle.block ], [ 0, %entry ]
  %bc.merge.rdx = phi i16 [ %3, %middle.block ], [ 0, %entry ]
  br label %body

body:
  %i = phi i64 [ %bc.resume.val, %scalar.ph ], [ %next, %body ]
  %old = phi i16 [ %bc.merge.rdx, %scalar.ph ], [ %new, %body ]
  %in = getelementptr inbounds i16, ptr %from, i64 %i
  %x = load i16, ptr %in, align 2
  %new = add i16 %old, %x
  %next = add nuw i64 %i, 1
  %end = icmp eq i64 %next, %n
  br i1 %end, label %done, label %body, !llvm.loop !3

done:
  %new.lcssa = phi i16 [ %new, %body ], [ %3, %middle.block ]
  ret i16 %new.lcssa
}

declare i16 @llvm.vector.reduce.add.v2i16(<2 x i16>) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.isvectorized", i32 1}
!2 = !{!"llvm.loop.unroll.runtime.disable"}
!3 = distinct !{!3, !2, !1}
