; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %x = 0xH8000
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: A product with -0 is taken to be -0 or NaN, which the result may not be. For a negative %x it is +0.

define nofpclass(nan ninf nsub nzero) half @src(half %x) {
  %r = fmul half %x, 0xH8000
  ret half %r
}

define nofpclass(nan ninf nsub nzero) half @tgt(half %x) {
  ret half poison
}
