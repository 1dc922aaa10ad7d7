; soundcheck counterexample, format 1
; kind: placement
; claim: the values of @new, which @host takes as parameters, are best placed so
; witness: %new1 at %b1:0
; subject: suite placement/best-place
; seed: 1
; flaw: placement-at-first-user

define void @host(i8 %new1) {
b0:
  br i1 false, label %b1, label %b3
b1:
  %v3 = xor i8 %new1, 0
  ret void
b3:
  %v8 = xor i8 %new1, 0
  ret void
}

define void @new() {
new.values:
  %new1 = add i8 1, 1
  ret void
}
