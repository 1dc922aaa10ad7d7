; soundcheck counterexample, format 2
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: call returns
; witness: call returns ptr call1.arg0 + 1
; witness: writes call1.arg0 + 1: 07
; subject: none
; seed: 0

declare void @keep(ptr)
declare ptr @later()

define i16 @src() {
entry:
  %a = alloca i16
  call void @keep(ptr %a)
  store i16 5, ptr %a
  %p = call ptr @later()
  %v = load i16, ptr %a
  ret i16 %v
}

define i16 @tgt() {
entry:
  %a = alloca i16
  call void @keep(ptr %a)
  store i16 5, ptr %a
  %p = call ptr @later()
  ret i16 5
}
