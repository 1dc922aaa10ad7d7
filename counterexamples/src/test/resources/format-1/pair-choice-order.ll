; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0
; witness: choice 6
; witness: choice 5
; witness: choice 3
; subject: none
; seed: 0
; origin: x/keep/pairs.ll:61 src_order

define i1 @src(i4 noundef %x) {
  ret i1 false
}

define i1 @tgt(i4 noundef %x) {
  %k = and i4 %x, 0
  %u = xor i4 undef, %k
  %a = icmp eq i4 %u, 5
  %b = icmp eq i4 %u, 3
  %c = icmp eq i4 undef, 6
  %ab = and i1 %a, %b
  %abc = and i1 %c, %ab
  %r = freeze i1 %abc
  ret i1 %r
}
