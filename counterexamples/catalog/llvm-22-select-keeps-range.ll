; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %x = 0
; witness: %y = 1
; subject: opt --passes instcombine
; seed: 488022050
; llvm: 22.1.8
; note: The select hid the poison that the range gives the call, and the call is returned with its range.

declare i2 @llvm.umax.i2(i2, i2)

define i2 @src(i2 %x, i2 %y) {
entry:
  %v0 = icmp ult i2 %y, %x
  %v1 = call i2 @llvm.umax.i2(i2 %x, i2 %y), !range !{i2 -2, i2 1}
  %v2 = select i1 %v0, i2 %v1, i2 %y
  ret i2 %v2
}

define i2 @tgt(i2 %x, i2 %y) {
entry:
  %v1 = call i2 @llvm.umax.i2(i2 %x, i2 %y), !range !{i2 -2, i2 1}
  ret i2 %v1
}
