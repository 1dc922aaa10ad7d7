$c = comdat any
%0 = type { i32, ptr }
%T = type <{ i8, i16 }>
%F = type { float, %T }
%o = type opaque
@g = global [2 x i8] c"a\00", comdat($c), align 1, !foo !0
@0 = private constant i32 1
@al = alias i8, ptr @g
@ifn = ifunc i32 (), ptr @res
@t = global target("spirv.Image", i8, 1) poison
module asm "foo"
declare ptr @res2() addrspace(0) gc "statepoint-example"
define ptr @res() { ret ptr null }
declare i32 @pers(...)
declare void @v()
declare { i8, i1 } @s(%0, { i8, i1 }, [2 x i8], <2 x i8>)
declare !dbg2 !0 cc 10 void @md(i8 signext) section "a" align 4
declare void @llvm.assume(i1)
define i32 @names(%0 %0, ptr %T, i32 %"1") prefix { i8 } { i8 1 } personality ptr @pers {
  %2 = extractvalue %0 %0, 0
  %3 = getelementptr inbounds nuw %T, ptr %T, i32 %2, i32 1
  %F = load %F, ptr %3, align 4
  %x = extractvalue %F %F, 1, 0
  %y = insertvalue %F %F, %T <{ i8 1, i16 2 }>, 1
  %a = alloca %T, i32 %"1", align 4, addrspace(5)
  %c = cmpxchg weak volatile ptr %T, i32 1, i32 %2 syncscope("x") seq_cst monotonic, align 4
  %c1 = extractvalue { i32, i1 } %c, 1
  %r = atomicrmw volatile xchg ptr %T, i32 %2 acquire
  atomicrmw add ptr %T, i32 1 acquire
  %5 = fcmp fast true float 1.0e+00, 0x7FF8000000000000
  %v = va_arg ptr %T, i32
  store atomic i32 %2, ptr getelementptr inbounds inrange(-8, 8) (i8, ptr @g, i64 1) release, align 4
  %q = invoke { i8, i1 } @s(%0 %0, { i8, i1 } { i8 1, i1 true }, [2 x i8] [i8 1, i8 2], <2 x i8> <i8 1, i8 2>) [ "deopt"(i32 %2, i8 %x), "x"() ]
     to label %ok unwind label %bad
ok:
  %e = extractvalue { i8, i1 } %q, 0
  call void @llvm.assume(i1 true) [ "align"(ptr %T, i64 8) ]
  %p = ptrtoint ptr %T to i64 %w = add i64 %p, 1 fence seq_cst
  %sv = add <vscale x 2 x i8> splat (i8 1), zeroinitializer
  %sh = shufflevector <vscale x 2 x i8> %sv, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  %se = select <vscale x 2 x i1> splat (i1 true), <vscale x 2 x i8> %sv, <vscale x 2 x i8> %sh
  %fs = select nnan i1 %5, float 1.0, float -0.0
  %bc = bitcast <2 x half> <half 0xH3C00, half 1.0> to i32
  %vg = getelementptr i8, <2 x ptr> zeroinitializer, <2 x i64> <i64 1, i64 2>
  %vc = icmp eq <2 x ptr> %vg, zeroinitializer
  %z = zext <2 x i1> %vc to <2 x i8>
  %ar = insertvalue [2 x i8] [i8 1, i8 2], i8 %e, 0
  %ar2 = insertvalue [2 x { i8 }] undef, { i8 } { i8 1 }, 0
  %ar3 = extractvalue [1 x [2 x i8]] [[2 x i8] [i8 1, i8 2]], 0
  %ar4 = extractvalue { float, i8 } { float 1.0, i8 2 }, 1
  call cc 10 void @md(i8 %e)
  %in = call i32 (i8, ...) %T(i8 %e, ptr byval(%T) align 4 %T, %0 %0)
  switch i32 ptrtoint (ptr @g to i32), label %n [ i32 1, label %n ]
n:
  indirectbr ptr blockaddress(@names, %m), [label %m]
m:
  ret i32 add (i32 1, i32 trunc (i64 5 to i32))
bad:
  %l = landingpad { ptr, i32 }
     cleanup
     catch ptr @g
     filter [1 x ptr] [ptr @g]
     filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %l
}
define void @mt(i8 %x, ...) {
  musttail call void (i8, ...) @mt(i8 %x, ...)
  ret void
}
define %T @pk(%T %a, i1 %c) /* c */ {
  %b = insertvalue %T %a, i8 1, 0
  %s = select i1 %c, %T %b, %T <{ i8 1, i16 2 }>
  ret %T %s
}
define <{ i8 }> @pk2(<{ i8 }> %a) { ret <{ i8 }> %a }
!0 = !{}
!named = !{!0}
