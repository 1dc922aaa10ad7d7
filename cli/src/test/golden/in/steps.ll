declare void @log(i8)

define i8 @count(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 2
  %done = icmp eq i8 %j, %n
  br i1 %done, label %exit, label %loop
exit:
  call void @log(i8 %j)
  ret i8 %j
}

define <2 x i8> @divide(<2 x i8> %a, <2 x i8> %b) {
  %q = sdiv exact <2 x i8> %a, %b
  ret <2 x i8> %q
}

define i1 @choose(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  ret i1 true
no:
  %f = freeze i1 poison
  ret i1 %f
}

define float @negate(float %x) {
  %r = fneg float %x
  ret float %r
}
