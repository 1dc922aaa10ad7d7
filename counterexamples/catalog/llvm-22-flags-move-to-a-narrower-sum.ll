; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %x = 0xH7BFF
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: The wide sum was finite, and only the fptrunc overflowed. The narrow sum keeps ninf, as it would keep nsz where it underflows.

define half @src(half %x) {
  %w = fpext half %x to float
  %s = fadd ninf float %w, %w
  %r = fptrunc float %s to half
  ret half %r
}

define half @tgt(half %x) {
  %r = fadd ninf half %x, %x
  ret half %r
}
