; soundcheck counterexample, format 1
; kind: claim
; claim: %b1 backedges == ((1 + %x) /u 2)
; witness: %x = -1
; witness: call returns
; witness: call diverges
; steps: 6
; subject: opt print<scalar-evolution>
; seed: 12
; llvm: 22.1.8
; note: The count overflows only where the loop would become undefined, but a call that never returns can come first. Runtime unrolling trusts the count, and miscompiles such a loop.

declare void @callee0(i3)

define void @f(i3 %x) {
entry:
  br label %b1
b1:
  %v0 = phi i3 [ 0, %entry ], [ %v1, %b1 ]
  call void @callee0(i3 %v0)
  %v1 = add nuw i3 %v0, 2
  %v2 = icmp ult i3 %v0, %x
  br i1 %v2, label %b1, label %b2
b2:
  ret void
}
