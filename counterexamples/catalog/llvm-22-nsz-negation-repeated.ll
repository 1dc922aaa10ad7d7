; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target calls @use(<half 0xH8000, half 0xH0000>) where the source calls @use(<half 0xH8000, half 0xH8000>)
; witness: %x = <half 0xH0000, half 0xH0000>
; witness: %y = <half 0xH0000, half 0xH0000>
; witness: call returns
; witness: choice 0
; witness: choice 1
; witness: choice 0 (2 times)
; subject: opt --passes instcombine
; llvm: 22.1.8
; note: The negation stays for its other use, and is repeated after the shuffle. Under nsz the two may give zeros of different signs, where there was one zero.

declare void @use(<2 x half>)

define <2 x half> @src(<2 x half> %x, <2 x half> %y) {
  %a = fneg nsz <2 x half> %x
  call void @use(<2 x half> %a)
  %b = fneg nsz <2 x half> %y
  %r = shufflevector <2 x half> %a, <2 x half> %b, <2 x i32> <i32 1, i32 2>
  ret <2 x half> %r
}

define <2 x half> @tgt(<2 x half> %x, <2 x half> %y) {
  %a = fneg nsz <2 x half> %x
  call void @use(<2 x half> %a)
  %1 = shufflevector <2 x half> %x, <2 x half> %y, <2 x i32> <i32 1, i32 2>
  %r = fneg nsz <2 x half> %1
  ret <2 x half> %r
}
