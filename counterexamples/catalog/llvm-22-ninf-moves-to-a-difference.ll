; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %x = 0xHFE00
; witness: %y = 0xHFC00
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: The outer ninf allowed an infinite operand if the difference was NaN. On the swapped subtraction it forbids that operand.

define half @src(half %x, half %y) {
  %d = fsub half %x, %y
  %r = fsub ninf half 0xH0000, %d
  ret half %r
}

define half @tgt(half %x, half %y) {
  %1 = fsub ninf half %y, %x
  %r = fadd ninf half %1, 0xH0000
  ret half %r
}
