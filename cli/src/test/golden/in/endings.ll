define i8 @divide(i8 %x) {
  %r = udiv i8 1, %x
  ret i8 %r
}

define void @spin() {
entry:
  br label %loop
loop:
  br label %loop
}

declare void @exit() noreturn

define void @stop() {
  call void @exit()
  unreachable
}

define i1 @src_vacuous() {
  unreachable
}

define i1 @tgt_vacuous() {
  ret i1 true
}
