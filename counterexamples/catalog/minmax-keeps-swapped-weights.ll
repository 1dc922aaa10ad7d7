; soundcheck counterexample, format 1
; kind: branch weights
; claim: the branch weights follow the arms
; from: %v2
; to: %m
; witness: %x = false
; subject: suite rewrites/branch-weights
; seed: 1
; flaw: minmax-keeps-swapped-weights

define i1 @src(i1 %x) {
entry:
  %v0 = xor i1 true, %x
  %v1 = icmp ult i1 %v0, true
  %v2 = select i1 %v1, i1 true, i1 %v0, !prof !{!"branch_weights", i32 5, i32 94}
  ret i1 %v2
}

define i1 @tgt(i1 %x) {
entry:
  %d = icmp ule i1 %x, false
  %m = select i1 %d, i1 %x, i1 false, !prof !{!"branch_weights", i32 5, i32 94}
  %v2 = xor i1 %m, true
  ret i1 %v2
}
