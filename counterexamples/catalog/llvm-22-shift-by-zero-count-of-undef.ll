; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target is poison where the source is not
; witness: %x = <i2 undef, i2 -2>
; witness: choice 3
; subject: opt --passes instcombine
; seed: 488022050
; llvm: 22.1.8
; note: The count and the shift may see different values of an undef, so the shift need not be exact.

declare i2 @llvm.vector.reduce.umax.v2i2(<2 x i2>)
declare i3 @llvm.cttz.i3(i3, i1)

define i3 @src(<2 x i2> %x) {
entry:
  %v0 = call i2 @llvm.vector.reduce.umax.v2i2(<2 x i2> %x)
  %v1 = sext i2 %v0 to i3
  %v2 = call i3 @llvm.cttz.i3(i3 %v1, i1 false)
  %v3 = ashr i3 %v1, %v2
  ret i3 %v3
}

define i3 @tgt(<2 x i2> %x) {
entry:
  %v0 = call i2 @llvm.vector.reduce.umax.v2i2(<2 x i2> %x)
  %v1 = sext i2 %v0 to i3
  %v2 = call range(i3 0, -4) i3 @llvm.cttz.i3(i3 %v1, i1 true)
  %v3 = ashr exact i3 %v1, %v2
  ret i3 %v3
}
