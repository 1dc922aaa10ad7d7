; soundcheck counterexample, format 1
; kind: claim
; claim: %x in [0,10)
; witness: %x = 127
; witness: call diverges
; steps: 1
; subject: none
; seed: 0
; origin: x/keep/claims.ll:31 ends_in_call

declare void @tick()
declare void @llvm.assume(i1)

define void @ends_in_call(i8 noundef %x) {
  call void @tick()
  %c = icmp ult i8 %x, 10
  call void @llvm.assume(i1 %c)
  ret void
}
