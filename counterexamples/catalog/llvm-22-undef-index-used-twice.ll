; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = <i1 true, i1 false>
; witness: %y = undef
; witness: choice 0
; witness: choice 1
; subject: opt --passes instcombine
; seed: 488022050
; llvm: 22.1.8
; note: One use of the index becomes two, and those of an undef may differ.

define i1 @src(<2 x i1> %x, i1 %y) {
entry:
  %v0 = icmp ult <2 x i1> %x, <i1 true, i1 false>
  %v1 = extractelement <2 x i1> %v0, i1 %y
  ret i1 %v1
}

define i1 @tgt(<2 x i1> %x, i1 %y) {
entry:
  %0 = extractelement <2 x i1> %x, i1 %y
  %1 = xor i1 %0, true
  %2 = extractelement <2 x i1> <i1 true, i1 false>, i1 %y
  %v1 = and i1 %2, %1
  ret i1 %v1
}
