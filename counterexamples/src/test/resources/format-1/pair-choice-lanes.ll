; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: choice 1
; witness: choice 3
; witness: choice 6
; subject: none
; seed: 0
; origin: x/keep/pairs.ll:75 src_lanes

declare i1 @llvm.vector.reduce.and.v3i1(<3 x i1>)

define i1 @src() {
  ret i1 false
}

define i1 @tgt() {
  %v = add <3 x i4> undef, <i4 1, i4 1, i4 1>
  %s = shufflevector <3 x i4> %v, <3 x i4> poison, <3 x i32> <i32 2, i32 0, i32 2>
  %e = icmp eq <3 x i4> %s, <i4 2, i4 4, i4 7>
  %r = call i1 @llvm.vector.reduce.and.v3i1(<3 x i1> %e)
  ret i1 %r
}
