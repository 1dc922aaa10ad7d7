; soundcheck counterexample, format 2
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %p = block1
; witness: %q = block1 + 1
; witness: block1 is 4 bytes at 0x1000
; subject: none
; seed: 0

define i32 @src(ptr %p, ptr %q) {
entry:
  store i32 1, ptr %p
  store i8 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt(ptr %p, ptr %q) {
entry:
  store i32 1, ptr %p
  store i8 2, ptr %q
  ret i32 1
}
