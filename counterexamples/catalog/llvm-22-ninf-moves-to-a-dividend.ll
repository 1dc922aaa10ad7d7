; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %x = 0xH0000
; witness: %y = 0xH7C00
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: The negation's ninf spoke of the quotient alone. On the division it also forbids an infinite operand.

define half @src(half %x, half %y) {
  %q = fdiv half %x, %y
  %r = fneg ninf half %q
  ret half %r
}

define half @tgt(half %x, half %y) {
  %1 = fneg ninf half %x
  %r = fdiv ninf half %1, %y
  ret half %r
}
