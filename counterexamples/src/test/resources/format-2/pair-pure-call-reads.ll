; soundcheck counterexample, format 2
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %p = block1
; witness: block1 is 1 byte at 0x1000
; witness: pure call 0 of @peek with ptr block1 returns i8 1
; witness: finds block1: 01
; subject: none
; seed: 0

declare i8 @peek(ptr) willreturn nounwind memory(argmem: read)

define i8 @src(ptr %p) {
entry:
  %a = call i8 @peek(ptr %p)
  store i8 1, ptr %p
  %b = call i8 @peek(ptr %p)
  %d = sub i8 %a, %b
  ret i8 %d
}

define i8 @tgt(ptr %p) {
entry:
  store i8 1, ptr %p
  ret i8 0
}
