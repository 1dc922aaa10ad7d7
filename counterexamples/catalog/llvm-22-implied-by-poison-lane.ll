; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %x = <i2 0, i2 -1>
; subject: opt --passes instcombine
; seed: 11
; llvm: 22.1.8
; note: The select hid a comparison's poison lane, and LLVM 22 drops the select because that comparison implies its condition.

define <2 x i1> @src(<2 x i2> %x) {
entry:
  %v0 = icmp sgt <2 x i2> %x, <i2 -1, i2 poison>
  %v1 = icmp ult <2 x i2> %x, <i2 -1, i2 -1>
  %v2 = select <2 x i1> %v1, <2 x i1> %v0, <2 x i1> <i1 false, i1 false>
  ret <2 x i1> %v2
}

define <2 x i1> @tgt(<2 x i2> %x) {
entry:
  %v0 = icmp sgt <2 x i2> %x, <i2 -1, i2 poison>
  ret <2 x i1> %v0
}
