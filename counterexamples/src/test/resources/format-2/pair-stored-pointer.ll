; soundcheck counterexample, format 2
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %p = block1
; witness: block1 is 4 bytes at 0x1000, read-only
; witness: holds block1: 00>block2 00 20 01
; witness: block2 is 2 bytes at 0x2000, for @g
; witness: holds block2 + 1: poison
; subject: none
; seed: 0

target datalayout = "E-p:32:32"

@g = external global [2 x i8]

define i8 @src(ptr %p) {
entry:
  %q = load ptr, ptr %p
  %v = load i8, ptr %q
  %w = load i8, ptr @g
  ret i8 %w
}

define i8 @tgt(ptr %p) {
entry:
  %q = load ptr, ptr %p
  %v = load i8, ptr %q
  ret i8 %v
}
