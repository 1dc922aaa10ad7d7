; soundcheck counterexample, format 2
; kind: pair
; claim: @tgt refines @src
; failure: the target leaves undef in byte 0 of block1
; witness: %x = block1
; witness: block1 is 1 byte at 0x1000
; subject: opt --passes sroa
; seed: 12
; llvm: 16.0.6
; cause: memory from alloca, memcpy, memset

target datalayout = "E"

declare void @llvm.memset.p0.i32(ptr captures(none) writeonly, i8, i32, i1) willreturn nounwind memory(argmem: write) nocallback nofree
declare void @llvm.memcpy.p0.p0.i32(ptr captures(none) noalias writeonly, ptr captures(none) noalias readonly, i32, i1) willreturn nounwind memory(argmem: readwrite) nocallback nofree

define void @src(ptr %x) {
entry:
  %v0 = alloca i1, align 8
  call void @llvm.memset.p0.i32(ptr %v0, i8 0, i32 1, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr %x, ptr %v0, i32 1, i1 false)
  ret void
}

define void @tgt(ptr %x) {
entry:
  %v0 = alloca i1, align 8
  call void @llvm.memset.p0.i32(ptr align 8 %v0, i8 0, i32 1, i1 false)
  %v0.0.copyload = load i1, ptr %v0, align 8
  store i1 %v0.0.copyload, ptr %x, align 1
  ret void
}
