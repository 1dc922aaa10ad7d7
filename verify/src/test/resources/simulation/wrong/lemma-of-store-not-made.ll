; With %c false and %i = %j the source returns the old value, and the target %v.
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}

define i8 @src(ptr noundef %p, i64 noundef %i, i64 noundef %j, i8 noundef %v, i1 noundef %c) {
entry:
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %p, i64 %j
  %old = load i8, ptr %b, !tbaa !4
  br i1 %c, label %then, label %join
then:
  store i8 %v, ptr %a, !tbaa !3
  %l = load i8, ptr %b
  br label %join
join:
  %r = phi i8 [%l, %then], [%old, %entry]
  ret i8 %r
}

define i8 @tgt(ptr noundef %p, i64 noundef %i, i64 noundef %j, i8 noundef %v, i1 noundef %c) {
entry:
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %p, i64 %j
  %old = load i8, ptr %b, !tbaa !4
  %e = icmp eq i64 %i, %j
  %w = select i1 %e, i8 %v, i8 %old
  br i1 %c, label %then, label %join
then:
  store i8 %v, ptr %a, !tbaa !3
  %l = load i8, ptr %b
  br label %join
join:
  %r = phi i8 [%l, %then], [%w, %entry]
  ret i8 %r
}
