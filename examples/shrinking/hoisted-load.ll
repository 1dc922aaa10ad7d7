; A load is moved above a store that may overwrite what it reads.
define void @src(ptr %from, ptr %flag, ptr %to) {
  store i8 1, ptr %flag
  %field = getelementptr inbounds i8, ptr %from, i64 4
  %v = load i16, ptr %field, align 1
  store i16 %v, ptr %to, align 1
  ret void
}

define void @tgt(ptr %from, ptr %flag, ptr %to) {
  %field = getelementptr inbounds i8, ptr %from, i64 4
  %v = load i16, ptr %field, align 1
  store i8 1, ptr %flag
  store i16 %v, ptr %to, align 1
  ret void
}
