; The source may never come to its division.

define i8 @src(i8 noundef %x, i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  %r = udiv i8 1, %x
  ret i8 %r
}

define i8 @tgt(i8 noundef %x, i1 noundef %c) {
entry:
  %r = udiv i8 1, %x
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %r
}
