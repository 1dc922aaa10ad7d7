; Two negations with nsz may give different zeros.

define i32 @src(float noundef %x) {
  %r = fneg nsz float %x
  %i = bitcast float %r to i32
  %z = sub i32 %i, %i
  ret i32 %z
}

define i32 @tgt(float noundef %x) {
  %r = fneg nsz float %x
  %s = fneg nsz float %x
  %i = bitcast float %r to i32
  %j = bitcast float %s to i32
  %z = sub i32 %i, %j
  ret i32 %z
}
