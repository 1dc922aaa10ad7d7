; The target's pointer has no block.

define <1 x ptr> @src(ptr noundef %p) {
  %v = bitcast ptr %p to <1 x ptr>
  ret <1 x ptr> %v
}

define <1 x ptr> @tgt(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %q = getelementptr i8, ptr null, i64 %i
  %v = insertelement <1 x ptr> poison, ptr %q, i32 0
  ret <1 x ptr> %v
}
