; soundcheck counterexample, format 1
; kind: pair
; claim: @tgt refines @src
; failure: the target returns another value than the source
; witness: %"a = b (2 times)" = 0
; witness: %"größe \0A\22\5C\FF" = -107
; witness: %0 = 20
; witness: pure call 0 of @"odd callee; with \22returns\22" with i8 0 returns i8 -127
; subject: none
; seed: 0
; origin: x/keep/pairs.ll:30 src_names

declare i8 @"odd callee; with \22returns\22"(i8) willreturn nounwind readnone

define i8 @src(i8 noundef %"a = b (2 times)", i8 noundef %"größe \0A\22\5C\FF", i8 noundef %0) {
"the entry":
  %"c;d" = call i8 @"odd callee; with \22returns\22"(i8 %"a = b (2 times)")
  %s = and i8 %"c;d", %"größe \0A\22\5C\FF"
  %"7" = sdiv i8 %s, 3
  %"8" = and i8 %"7", %0
  ret i8 %"8"
}

define i8 @tgt(i8 noundef %p, i8 noundef %q, i8 noundef %r) {
  %c = call i8 @"odd callee; with \22returns\22"(i8 %p)
  %s = and i8 %c, %q
  %d = udiv i8 %s, 3
  %e = and i8 %d, %r
  ret i8 %e
}
