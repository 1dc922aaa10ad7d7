; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = -1
; witness: %leave = true
; subject: suite phi-cycles/folded-comparisons
; seed: 0
; flaw: scc-shares-assumed-range
; range: %a in [0,-2) is false. The assume says that of %b, and the flaw copies it to %a.
; fold: By that range %negative is false, and @tgt is @src with it folded.
; exit: A negative %a leaves by %side before the assume, and @tgt returns false for true.
; origin: https://reviews.llvm.org/D110620

declare void @llvm.assume(i1)

define i1 @src(i2 %x, i1 %leave) {
entry:
  br label %head
head:
  %a = phi i2 [ %x, %entry ], [ %b, %latch ]
  br i1 %leave, label %side, label %latch
latch:
  %b = phi i2 [ %a, %head ]
  %ok = icmp sge i2 %b, 0
  call void @llvm.assume(i1 %ok)
  br label %head
side:
  %negative = icmp slt i2 %a, 0
  ret i1 %negative
}

define i1 @tgt(i2 %x, i1 %leave) {
entry:
  br label %head
head:
  %a = phi i2 [ %x, %entry ], [ %b, %latch ]
  br i1 %leave, label %side, label %latch
latch:
  %b = phi i2 [ %a, %head ]
  %ok = icmp sge i2 %b, 0
  call void @llvm.assume(i1 %ok)
  br label %head
side:
  ret i1 false
}
