; The target may never return.

define void @src(i1 noundef %c) {
  ret void
}

define void @tgt(i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
