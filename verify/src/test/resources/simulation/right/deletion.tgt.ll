; What opt-22 -passes=loop-deletion makes of the source.
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define i32 @idle(ptr noundef %p, i32 noundef %n) {
entry:
  br label %done

done:
  %r = load i32, ptr %p, align 4
  ret i32 %r
}
