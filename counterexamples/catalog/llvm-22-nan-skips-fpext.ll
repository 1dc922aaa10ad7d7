; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %c = true
; witness: %x = 0xHFC6B
; witness: call returns
; witness: choice 0 (2 times)
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: The original NaN is returned, payload and all, though the fpext may have dropped the payload, as its other use can see.

declare void @use(float)

define half @src(i1 %c, half %x) {
  %w = fpext half %x to float
  call void @use(float %w)
  %s = select i1 %c, float %w, float 1.000000e+00
  %r = fptrunc float %s to half
  ret half %r
}

define half @tgt(i1 %c, half %x) {
  %w = fpext half %x to float
  call void @use(float %w)
  %r = select i1 %c, half %x, half 0xH3C00
  ret half %r
}
