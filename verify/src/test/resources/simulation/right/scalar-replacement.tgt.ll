; What opt-22 -passes=sroa makes of the source.
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

declare void @show(ptr noundef)

define i32 @span(ptr noundef %range) {
entry:
  %shown = alloca i32, align 4
  %copy.sroa.0.0.copyload = load i32, ptr %range, align 4
  %copy.sroa.3.0.range.sroa_idx = getelementptr inbounds i8, ptr %range, i64 4
  %copy.sroa.3.0.copyload = load i32, ptr %copy.sroa.3.0.range.sroa_idx, align 4
  br label %test

test:
  %copy.sroa.0.0 = phi i32 [ %copy.sroa.0.0.copyload, %entry ], [ %moved, %step ]
  %count.0 = phi i32 [ 0, %entry ], [ %new, %step ]
  %more = icmp slt i32 %copy.sroa.0.0, %copy.sroa.3.0.copyload
  br i1 %more, label %step, label %done

step:
  store i32 %copy.sroa.0.0, ptr %shown, align 4
  call void @show(ptr noundef %shown)
  %by = load i32, ptr %shown, align 4
  %moved = add nsw i32 %copy.sroa.0.0, %by
  %new = add i32 %count.0, 1
  br label %test

done:
  ret i32 %count.0
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
