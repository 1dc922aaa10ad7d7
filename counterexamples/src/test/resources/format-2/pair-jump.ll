; soundcheck counterexample, format 2
; kind: pair
; claim: @tgt refines @src
; failure: the target calls @use(-2147483648) where the source calls @use(2147483648)
; witness: %n = -1
; witness: call returns (17 times)
; witness: call diverges
; witness: jump 2147483640 iterations after 41 steps
; witness: target jump 2147483640 iterations after 41 steps
; witness: target jump 2147483633 iterations after 86 steps
; subject: none
; seed: 0

declare void @use(i64)

define void @src(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = zext i32 %i to i64
  call void @use(i64 %wide)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tgt(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = sext i32 %i to i64
  call void @use(i64 %wide)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
