; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %x = 0
; witness: call returns
; witness: pure call 0 of @peek with i8 0; <2 x i4> <i4 1, i4 -2> returns i8 0
; witness: pure call 1 of @peek with i8 0; <2 x i4> <i4 1, i4 -2> returns i8 2
; subject: none
; seed: 0
; origin: x/keep/pairs.ll:18 src_epochs

declare i8 @peek(i8, <2 x i4>) willreturn nounwind readonly
declare void @use(i8)

define i8 @src(i8 noundef %x) {
  %a = call i8 @peek(i8 %x, <2 x i4> <i4 1, i4 -2>)
  call void @use(i8 %x)
  %b = call i8 @peek(i8 %x, <2 x i4> <i4 1, i4 -2>)
  %r = sub i8 %a, %b
  ret i8 %r
}

define i8 @tgt(i8 noundef %x) {
  %a = call i8 @peek(i8 %x, <2 x i4> <i4 1, i4 -2>)
  call void @use(i8 %x)
  ret i8 0
}
