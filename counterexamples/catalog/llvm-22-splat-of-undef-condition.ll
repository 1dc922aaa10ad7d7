; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %x = undef
; witness: %y = <i1 poison, i1 true>
; witness: choice 1
; subject: opt --passes instcombine
; seed: 488022050
; llvm: 22.1.8
; note: One condition becomes one for each lane, and those of an undef may differ.

define <2 x i1> @src(<1 x i1> %x, <2 x i1> %y) {
entry:
  %v0 = bitcast <1 x i1> %x to i1
  %v1 = select i1 %v0, <2 x i1> %y, <2 x i1> <i1 true, i1 false>
  ret <2 x i1> %v1
}

define <2 x i1> @tgt(<1 x i1> %x, <2 x i1> %y) {
entry:
  %.splat = shufflevector <1 x i1> %x, <1 x i1> poison, <2 x i32> <i32 0, i32 0>
  %v1 = select <2 x i1> %.splat, <2 x i1> %y, <2 x i1> <i1 true, i1 false>
  ret <2 x i1> %v1
}
