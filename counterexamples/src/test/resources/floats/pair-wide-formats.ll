; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0xK3FFF8000000000000001
; witness: %v = <bfloat 0xR0000, bfloat 0xR0000>
; witness: call returns fp128 0xL00000000000000013FFF000000000000
; subject: none
; seed: 0
; origin: fx.ll:38 src_wide

declare fp128 @get()

define <2 x fp128> @src(x86_fp80 noundef %x, <2 x bfloat> noundef %v) {
  %g = call fp128 @get()
  %c = fcmp oeq fp128 %g, 0xL00000000000000013FFF000000000000
  %d = fcmp oeq x86_fp80 %x, 0xK3FFF8000000000000001
  %both = and i1 %c, %d
  %w = fpext <2 x bfloat> %v to <2 x fp128>
  %r = select i1 %both, <2 x fp128> <fp128 0xL00000000000000003FFF000000000000, fp128 0xL00000000000000003FFF000000000000>, <2 x fp128> <fp128 0xL00000000000000000000000000000000, fp128 0xL00000000000000000000000000000000>
  ret <2 x fp128> %r
}

define <2 x fp128> @tgt(x86_fp80 noundef %x, <2 x bfloat> noundef %v) {
  %g = call fp128 @get()
  ret <2 x fp128> <fp128 0xL00000000000000000000000000000000, fp128 0xL00000000000000000000000000000000>
}
