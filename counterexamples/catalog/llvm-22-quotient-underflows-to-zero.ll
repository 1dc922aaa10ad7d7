; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0xH7BFF
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: The comparison of a constant over %x with zero becomes that of %x, though the quotient can underflow to zero.

define i1 @src(half %x) {
  %q = fdiv ninf half 0xH1400, %x
  %r = fcmp ninf ole half %q, 0xH0000
  ret i1 %r
}

define i1 @tgt(half %x) {
  %r = fcmp ninf ole half %x, 0xH0000
  ret i1 %r
}
