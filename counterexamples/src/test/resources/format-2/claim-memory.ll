; soundcheck counterexample, format 2
; kind: claim
; claim: %v in [0,10)
; witness: %p = block1 + 2
; witness: block1 is 4 bytes at 0x1000
; witness: holds block1 + 3: 01
; steps: 2
; subject: none
; seed: 0

define i16 @read(ptr %p) {
entry:
  %v = load i16, ptr %p
  ret i16 %v
}
