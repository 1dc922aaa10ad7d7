; What opt-22 -passes=loop-unroll-full makes of the source.
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @scoped(ptr noundef %to, ptr noundef %from) {
entry:
  br label %body

body:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %x = load i8, ptr %from, align 1, !noalias !0
  store i8 %x, ptr %to, align 1, !alias.scope !0
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  %in.1 = getelementptr inbounds i8, ptr %from, i64 1
  %out.1 = getelementptr inbounds i8, ptr %to, i64 1
  %x.1 = load i8, ptr %in.1, align 1, !noalias !3
  store i8 %x.1, ptr %out.1, align 1, !alias.scope !3
  call void @llvm.experimental.noalias.scope.decl(metadata !5)
  %in.2 = getelementptr inbounds i8, ptr %from, i64 2
  %out.2 = getelementptr inbounds i8, ptr %to, i64 2
  %x.2 = load i8, ptr %in.2, align 1, !noalias !5
  store i8 %x.2, ptr %out.2, align 1, !alias.scope !5
  ret void
}

declare void @llvm.experimental.noalias.scope.decl(metadata) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }

!0 = !{!1}
!1 = distinct !{!1, !2, !"copy: %to"}
!2 = distinct !{!2, !"copy"}
!3 = !{!4}
!4 = distinct !{!4, !2, !"copy: %to:It1"}
!5 = !{!6}
!6 = distinct !{!6, !2, !"copy: %to:It2"}
