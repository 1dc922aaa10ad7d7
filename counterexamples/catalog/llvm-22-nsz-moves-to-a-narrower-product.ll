; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0xH8001
; witness: choice 1
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: The wide product was tiny but no zero, so its sign was fixed. The narrow one underflows under nsz. This rests on the LangRef's nsz covering a zero result.

define half @src(half %x) {
  %w = fpext half %x to float
  %p = fmul nsz float %w, %w
  %r = fptrunc float %p to half
  ret half %r
}

define half @tgt(half %x) {
  %r = fmul nsz half %x, %x
  ret half %r
}
