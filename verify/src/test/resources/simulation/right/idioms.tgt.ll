; What opt-22 -passes=loop-idiom makes of the source.
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @fill(ptr noalias noundef %zeros, ptr noalias noundef %to, ptr noalias noundef %from, i32 noundef %count) {
entry:
  %n = zext i32 %count to i64
  %none = icmp eq i32 %count, 0
  br i1 %none, label %done, label %body.preheader

body.preheader:
  %0 = shl nuw nsw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %zeros, i8 0, i64 %0, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to, ptr align 1 %from, i64 %n, i1 false)
  br label %body

body:
  %i = phi i64 [ %next, %body ], [ 0, %body.preheader ]
  %cleared = getelementptr inbounds i32, ptr %zeros, i64 %i
  %in = getelementptr inbounds i8, ptr %from, i64 %i
  %byte = load i8, ptr %in, align 1
  %out = getelementptr inbounds i8, ptr %to, i64 %i
  %next = add nuw nsw i64 %i, 1
  %end = icmp eq i64 %next, %n
  br i1 %end, label %done.loopexit, label %body

done.loopexit:
  br label %done

done:
  ret void
}

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #0

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
