; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = <i2 undef, i2 0>
; witness: choice 3
; witness: choice 2
; subject: none
; seed: 0

define <2 x i2> @src(<2 x i2> %x) {
  %r = mul <2 x i2> %x, <i2 -2, i2 -2>
  ret <2 x i2> %r
}

define <2 x i2> @tgt(<2 x i2> %x) {
  %r = add <2 x i2> %x, %x
  ret <2 x i2> %r
}
