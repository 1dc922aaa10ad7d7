; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target has undefined behaviour where the source has none
; witness: %x = 0
; witness: call diverges
; subject: none
; seed: 0

declare void @use(i8)

define i8 @src(i8 noundef %x) {
  call void @use(i8 %x)
  %r = udiv i8 1, %x
  ret i8 %r
}

define i8 @tgt(i8 noundef %x) {
  %r = udiv i8 1, %x
  call void @use(i8 %x)
  ret i8 %r
}
