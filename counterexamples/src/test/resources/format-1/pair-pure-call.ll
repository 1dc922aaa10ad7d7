; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0
; witness: call returns i8 0
; witness: call returns
; witness: pure call 0 of @pure with i8 0 returns i8 -1
; subject: none
; seed: 0

declare i8 @next()
declare i8 @pure(i8) willreturn nounwind readnone
declare void @use(i8)

define i8 @src(i8 %x) {
  %a = call i8 @next()
  %b = call i8 @pure(i8 %a)
  %r = sdiv i8 %b, 3
  call void @use(i8 %x)
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  %a = call i8 @next()
  %b = call i8 @pure(i8 %a)
  %r = udiv i8 %b, 3
  call void @use(i8 %x)
  ret i8 %r
}
