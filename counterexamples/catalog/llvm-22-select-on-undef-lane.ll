; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = <i2 0, i2 0>
; subject: opt --passes instcombine
; seed: 488022050
; llvm: 22.1.8
; note: A comparison with an undef lane does not imply that the value differs from zero.

define <2 x i2> @src(<2 x i2> %x) {
entry:
  %v0 = icmp ne <2 x i2> %x, <i2 0, i2 0>
  %v1 = icmp eq <2 x i2> %x, <i2 undef, i2 0>
  %v2 = select <2 x i1> %v1, <2 x i2> <i2 1, i2 0>, <2 x i2> %x
  %v3 = select <2 x i1> %v0, <2 x i2> %v2, <2 x i2> %x
  ret <2 x i2> %v3
}

define <2 x i2> @tgt(<2 x i2> %x) {
entry:
  %v1 = icmp eq <2 x i2> %x, <i2 undef, i2 0>
  %v2 = select <2 x i1> %v1, <2 x i2> <i2 1, i2 0>, <2 x i2> %x
  ret <2 x i2> %v2
}
