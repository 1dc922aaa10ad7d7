; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0xH3C00
; witness: %y = 0xH0000
; witness: choice 1
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: The sum's nsz is copied to the division, where it frees the sign of a zero divisor, and so of the infinite quotient.

define half @src(half %x, half %y) {
  %n = fneg half %x
  %q = fdiv half %n, %y
  %r = fadd nsz half %q, %x
  ret half %r
}

define half @tgt(half %x, half %y) {
  %1 = fdiv nsz half %x, %y
  %r = fsub nsz half %x, %1
  ret half %r
}
