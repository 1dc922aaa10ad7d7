define i32 @scale(i32 %b, i1 %wide) {
entry:
  br i1 %wide, label %quad, label %pair
pair:
  %a = mul nsw i32 %b, 2
  ret i32 %a
quad:
  %c = mul nsw i32 %b, 4
  ret i32 %c
}
