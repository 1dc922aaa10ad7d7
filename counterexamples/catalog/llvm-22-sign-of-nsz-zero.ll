; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0xH0000
; witness: choice 1
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: Many folds take the sign of a result as known in spite of its nsz. This rests on the LangRef's sentence that nsz covers a zero argument or zero result.

declare half @llvm.fabs.f16(half)

define half @src(half %x) {
  %s = fmul nnan nsz half %x, %x
  %r = call half @llvm.fabs.f16(half %s)
  ret half %r
}

define half @tgt(half %x) {
  %s = fmul nnan nsz half %x, %x
  ret half %s
}
