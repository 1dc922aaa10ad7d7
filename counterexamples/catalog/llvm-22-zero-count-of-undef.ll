; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %x = undef
; witness: choice 1
; subject: opt --passes instcombine
; seed: 488022050
; llvm: 22.1.8
; note: The comparison and the count may see different values of an undef, so the select does not guard the count.

declare i2 @llvm.cttz.i2(i2, i1)

define i2 @src(i2 %x) {
entry:
  %v0 = icmp eq i2 %x, 0
  %v1 = call i2 @llvm.cttz.i2(i2 %x, i1 false)
  %v2 = select i1 %v0, i2 0, i2 %v1
  ret i2 %v2
}

define i2 @tgt(i2 %x) {
entry:
  %v0 = icmp eq i2 %x, 0
  %v1 = call range(i2 0, -1) i2 @llvm.cttz.i2(i2 %x, i1 true)
  %v2 = select i1 %v0, i2 0, i2 %v1
  ret i2 %v2
}
