; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0xH3271
; witness: choice 1
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: The negation's nsz met no zero. On the division it frees the sign of the divisor, and so of the infinite quotient.

define half @src(half %x) {
  %q = fdiv half %x, 0xH0000
  %r = fneg nsz half %q
  ret half %r
}

define half @tgt(half %x) {
  %r = fdiv nsz half %x, 0xH8000
  ret half %r
}
