; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = false
; subject: suite rewrites/folds
; seed: 1
; flaw: minmax-inverts-wrong-operand

declare i1 @llvm.smax.i1(i1, i1)
declare i1 @llvm.smin.i1(i1, i1)

define i1 @src(i1 %x) {
entry:
  %v0 = xor i1 %x, true
  %v1 = call i1 @llvm.smax.i1(i1 false, i1 %v0)
  ret i1 %v1
}

define i1 @tgt(i1 %x) {
entry:
  %v0 = xor i1 %x, true
  %ny = xor i1 %v0, true
  %m.1 = call i1 @llvm.smin.i1(i1 %x, i1 %ny)
  %v1 = xor i1 %m.1, true
  ret i1 %v1
}
