; soundcheck counterexample, format 1
; kind: rewrite loop
; claim: rewriting with these rules comes to an end
; rule: Name: select-sgt-of-not
; rule: Pre: hasOneUse(%n) && hasOneUse(%c) && isFreeToInvert(%y) && !isFreeToInvert(%x)
; rule: %n = xor %x, -1
; rule: %c = icmp sgt %n, %y
; rule: %r = select %c, %n, %y
; rule: =>
; rule: %ny = xor %y, -1
; rule: %d = icmp slt %x, %ny
; rule: %m = select %d, %x, %ny
; rule: %r = xor %m, -1
; rule: Name: not-of-select-sle
; rule: Pre: hasOneUse(%m) && hasOneUse(%c)
; rule: %n = xor %x, -1
; rule: %c = icmp sle %n, %y
; rule: %m = select %c, %n, %y
; rule: %r = xor %m, -1
; rule: =>
; rule: %ny = xor %y, -1
; rule: %d = icmp sge %x, %ny
; rule: %r = select %d, %x, %ny
; witness: select-sgt-of-not
; witness: not-of-select-sle
; subject: suite rewrites/termination
; seed: 1
; flaw: minmax-not-ping-pong

define i1 @f(i1 %x) {
entry:
  %v0 = add i1 %x, false
  %v1 = xor i1 %x, true
  %v2 = icmp sge i1 %v0, %v1
  %v3 = select i1 %v2, i1 %v0, i1 %v1
  ret i1 %v3
}
