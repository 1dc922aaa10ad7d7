; The load's promise holds within an iteration only.
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = distinct !{!0, !"D"}
!1 = distinct !{!1, !0, !"S"}
!2 = !{!1}
!3 = distinct !{!3, !0, !"T"}
!4 = !{!3}

define i8 @src(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %p, !alias.scope !2
  %h = getelementptr i8, ptr %q, i64 %i
  store i8 7, ptr %h, !noalias !2
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  %w = load i8, ptr %p, !alias.scope !2
  ret i8 %w
}
define i8 @tgt(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  %u = load i8, ptr %p
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %p, !alias.scope !2
  %h = getelementptr i8, ptr %q, i64 %i
  store i8 7, ptr %h, !noalias !2
  %j = add nuw nsw i64 %i, 1
  %c = icmp ne i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %u
}
