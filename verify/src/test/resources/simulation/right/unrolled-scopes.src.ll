target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @scoped(ptr noundef %to, ptr noundef %from) {
entry:
  br label %body
body:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %in = getelementptr inbounds i8, ptr %from, i64 %i
  %out = getelementptr inbounds i8, ptr %to, i64 %i
  %x = load i8, ptr %in, align 1, !noalias !0
  store i8 %x, ptr %out, align 1, !alias.scope !0
  %next = add nuw nsw i64 %i, 1
  %end = icmp eq i64 %next, 3
  br i1 %end, label %done, label %body
done:
  ret void
}
!0 = !{!1}
!1 = distinct !{!1, !2, !"copy: %to"}
!2 = distinct !{!2, !"copy"}
