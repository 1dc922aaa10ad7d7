; soundcheck counterexample, format 1
; kind: placement
; claim: the values of @new, which @host takes as parameters, are best placed so
; witness: no place: %new1 has two users
; subject: a placer: größer
; seed: -5
; note: two
; note: lines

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
