; soundcheck counterexample, format 2
; kind: pair
; claim: @tgt refines @src
; failure: the target has undefined behaviour where the source has none
; witness: %v = <ptr block1 - 2, ptr ptr(0, 0x10)>
; witness: %h = block2
; witness: block1 is 1 byte at 0x1001, dead
; witness: block2 is 2 bytes at 0x2000, heap, filled with 2a
; subject: none
; seed: 0

declare void @free(ptr)

define i8 @src(<2 x ptr> %v, ptr %h) {
entry:
  %x = load i8, ptr %h
  %y = udiv i8 1, %x
  call void @free(ptr %h)
  ret i8 %y
}

define i8 @tgt(<2 x ptr> %v, ptr %h) {
entry:
  %p = extractelement <2 x ptr> %v, i32 0
  %q = getelementptr i8, ptr %p, i64 2
  %x = load i8, ptr %q
  call void @free(ptr %h)
  ret i8 0
}
