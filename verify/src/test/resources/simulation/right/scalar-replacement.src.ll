target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

declare void @show(ptr noundef)
define i32 @span(ptr noundef %range) {
entry:
  %copy = alloca { i32, i32 }, align 4
  %count = alloca i32, align 4
  %shown = alloca i32, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 %range, i64 8, i1 false)
  store i32 0, ptr %count, align 4
  br label %test
test:
  %first = load i32, ptr %copy, align 4
  %second = getelementptr inbounds i8, ptr %copy, i64 4
  %last = load i32, ptr %second, align 4
  %more = icmp slt i32 %first, %last
  br i1 %more, label %step, label %done
step:
  store i32 %first, ptr %shown, align 4
  call void @show(ptr noundef %shown)
  %by = load i32, ptr %shown, align 4
  %moved = add nsw i32 %first, %by
  store i32 %moved, ptr %copy, align 4
  %old = load i32, ptr %count, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr %count, align 4
  br label %test
done:
  %r = load i32, ptr %count, align 4
  ret i32 %r
}
