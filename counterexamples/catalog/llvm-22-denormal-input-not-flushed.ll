; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0xH0001
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: Many folds drop an operation that would have flushed its operand. This rests on the LangRef's sentence that an operation must treat a denormal input as zero.

define half @src(half %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fadd half %x, 0xH8000
  ret half %r
}

define half @tgt(half %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  ret half %x
}
