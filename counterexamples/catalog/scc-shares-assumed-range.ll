; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target has undefined behaviour where the source has none
; witness: %x = false
; subject: suite phi-cycles/folded-comparisons
; seed: 4
; flaw: scc-shares-assumed-range
; note: The suite found and shrank this pair. The lines from here on were added to explain it.
; range: %v0 in [-1,0) is false. The assume says that of %v2, and the flaw copies it to %v0.
; fold: By that range %v1 is false, and @tgt is @src with it folded.
; exit: A false %v0 leaves by %b2 before the assume. @tgt misses that exit, and assumes false.
; see: https://reviews.llvm.org/D110620

declare void @llvm.assume(i1)

define void @src(i1 %x) {
entry:
  br label %b1
b1:
  %v0 = phi i1 [ %x, %entry ], [ %v2, %b3 ]
  %v1 = icmp ne i1 %v0, true
  br i1 %v1, label %b2, label %b3
b2:
  ret void
b3:
  %v2 = phi i1 [ %v0, %b1 ]
  call void @llvm.assume(i1 %v2)
  br label %b1
}

define void @tgt(i1 %x) {
entry:
  br label %b1
b1:
  %v0 = phi i1 [ %x, %entry ], [ %v2, %b3 ]
  br i1 false, label %b2, label %b3
b2:
  ret void
b3:
  %v2 = phi i1 [ %v0, %b1 ]
  call void @llvm.assume(i1 %v2)
  br label %b1
}
