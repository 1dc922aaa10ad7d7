; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0xH7DBC
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: The nnan is taken to rule out a NaN in %x, which is no operand of that select. A NaN was clamped to the upper bound, and now is to the lower.

define half @src(half %x) {
  %high = fcmp uge half %x, 0xH4000
  %above = fcmp ogt half %x, 0xH3C00
  %max = select i1 %above, half %x, half 0xH3C00
  %r = select nnan i1 %high, half 0xH4000, half %max
  ret half %r
}

define half @tgt(half %x) {
  %above = fcmp ogt half %x, 0xH3C00
  %max = select i1 %above, half %x, half 0xH3C00
  %.inv = fcmp ole half %max, 0xH4000
  %r1 = select i1 %.inv, half %max, half 0xH4000
  ret half %r1
}
