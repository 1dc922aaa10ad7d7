; A pass turned the multiply into a shift, and gave it a flag that the multiply did not have.
define <2 x i64> @src(<2 x i64> %a, <2 x i64> %b) {
  %sum = add <2 x i64> %a, %b
  %mixed = xor <2 x i64> %sum, splat (i64 12345)
  %twice = mul <2 x i64> %mixed, splat (i64 2)
  %r = sub <2 x i64> %twice, %b
  ret <2 x i64> %r
}

define <2 x i64> @tgt(<2 x i64> %a, <2 x i64> %b) {
  %sum = add <2 x i64> %a, %b
  %mixed = xor <2 x i64> %sum, splat (i64 12345)
  %twice = shl nuw <2 x i64> %mixed, splat (i64 1)
  %r = sub <2 x i64> %twice, %b
  ret <2 x i64> %r
}
