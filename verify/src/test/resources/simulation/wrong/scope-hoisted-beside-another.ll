; The source declares S in each iteration, the target once, so its second store conflicts with its first load.
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = distinct !{!0, !"D"}
!1 = distinct !{!1, !0, !"S"}
!2 = !{!1}
!3 = distinct !{!3, !0, !"T"}
!4 = !{!3}

define void @src(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %g = phi ptr [%p, %entry], [%q, %loop]
  %h = phi ptr [%q, %entry], [%p, %loop]
  %c = phi i1 [true, %entry], [false, %loop]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  %v = load i8, ptr %g, !alias.scope !2
  store i8 1, ptr %h, !noalias !2
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr noundef %p, ptr noundef %q) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %g = phi ptr [%p, %entry], [%q, %loop]
  %h = phi ptr [%q, %entry], [%p, %loop]
  %c = phi i1 [true, %entry], [false, %loop]
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  %v = load i8, ptr %g, !alias.scope !2
  store i8 1, ptr %h, !noalias !2
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
