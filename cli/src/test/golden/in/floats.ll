define <2 x float> @sum(<2 x float> %x, <2 x float> %y) {
  %r = fadd <2 x float> %x, %y
  ret <2 x float> %r
}

define half @root(half %x) {
  %r = call half @llvm.sqrt.f16(half %x)
  ret half %r
}

define ppc_fp128 @paired(ppc_fp128 %x) {
  %r = fneg ppc_fp128 %x
  ret ppc_fp128 %r
}
