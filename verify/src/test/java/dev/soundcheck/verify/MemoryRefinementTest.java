package dev.soundcheck.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Right and wrong folds of memory. In a body, {@code |} separates lines, {@code @@} stands for
 * {@code @llvm.}, and the {@code i8} in {@code %r} is returned, or else 0. A first line in
 * parentheses gives the attributes of {@code %p}. {@code UNKNOWN} stands for a wrong fold that need
 * not have a witness.
 */
class MemoryRefinementTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofSeconds(30)).undefInputs(false).build());
  private static final String MODULE =
      """
      @g = global i8 0
      @h = global i8 0
      @table = constant [2 x i8] c"\\05\\07"
      declare void @clobber()
      declare void @use(ptr)
      declare void @number(i64)
      declare ptr @same(ptr) memory(none) nounwind willreturn
      declare i32 @strlen(ptr)
      declare ptr @realloc(ptr allocptr, i64) allockind("realloc") allocsize(1) "alloc-family"="malloc"
      declare void @look(ptr, i8) memory(read)
      declare ptr @valloc(i64)
      declare void @keepsAlive(ptr) nofree
      declare i64 @hide(ptr captures(ret: address, provenance))
      declare void @borrow(ptr captures(none))
      declare void @fill(ptr) memory(argmem: readwrite) nounwind willreturn
      declare i8 @peek(ptr) memory(argmem: read) nounwind willreturn
      declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
      declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"
      declare void @_ZdlPvm(ptr, i64)
      declare ptr @_Znwm(i64)
      declare ptr @pool(i64, i8) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool"
      declare i64 @fwrite(ptr, i64, i64, ptr)
      declare i32 @fputs(ptr, ptr)
      declare i8 @quiet() memory(none) nounwind willreturn
      declare noalias ptr @make()
      declare i64 @address(ptr captures(ret: address)) memory(none) nounwind willreturn
      declare void @unpack({ptr}) memory(readwrite, argmem: none)
      declare void @take(ptr byval(i16))
      declare ptr @carve(i64, ptr) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="arena"
      declare ptr @_ZnwmRKSt9nothrow_t(i64, ptr)
      @empty = constant i8 0
      !0 = !{!"root"}
      !1 = !{!"int", !0, i64 0}
      !2 = !{!"float", !0, i64 0}
      !3 = !{!1, !1, i64 0}
      !4 = !{!2, !2, i64 0}
      !5 = distinct !{!5}
      !6 = distinct !{!6, !5}
      !7 = !{!6}
      """;

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;  store i8 %x, ptr %p | %r = load i8, ptr %p;                      store i8 %x, ptr %p | %r = add i8 %x, 0
          REFUTED; store i8 1, ptr %p | store i8 2, ptr %q | %r = load i8, ptr %p;  store i8 1, ptr %p | store i8 2, ptr %q | %r = add i8 1, 0
          PROVED;  store i8 1, ptr @g | store i8 2, ptr @h;                         store i8 2, ptr @h | store i8 1, ptr @g
          REFUTED; store i8 1, ptr @g | store i8 2, ptr %p;                         store i8 2, ptr %p | store i8 1, ptr @g
          PROVED;  store i16 258, ptr %p | %r = load i8, ptr %p;                    store i16 258, ptr %p | %r = add i8 2, 0
          REFUTED; store i16 258, ptr %p, align 1;                                  store i16 258, ptr %p, align 2
          REFUTED; ;                                                                %v = load i8, ptr %p
          PROVED;  (dereferenceable(1));                                            (dereferenceable(1)) | %v = load i8, ptr %p
          REFUTED; %v = load i8, ptr %p;                                            %v = load i8, ptr %p | store i8 %v, ptr %p
          PROVED;  %a = getelementptr [2 x i8], ptr @table, i8 0, i8 %x | %r = load i8, ptr %a;  %d = shl i8 %x, 1 | %r = add i8 %d, 5
          PROVED;  %a = alloca i8 | %r = load i8, ptr %a;                           %r = add i8 7, 0
          REFUTED; %a = alloca i8 | %r = load i8, ptr %a;                           %r = add i8 poison, 0
          PROVED;  call void @@memset(ptr %p, i8 %x, i64 %n, i1 0) | call void @@memset(ptr %p, i8 0, i64 %n, i1 0);  call void @@memset(ptr %p, i8 0, i64 %n, i1 0)
          REFUTED; call void @@memmove(ptr %p, ptr %q, i64 2, i1 0);                call void @@memcpy(ptr %p, ptr %q, i64 2, i1 0)
          REFUTED; %a = alloca i8 | call void @@lifetime.start(ptr %a) | store i8 1, ptr %a | call void @@lifetime.end(ptr %a);  %a = alloca i8 | call void @@lifetime.start(ptr %a) | call void @@lifetime.end(ptr %a) | store i8 1, ptr %a
          PROVED;  %a = alloca i16, align 1 | store i16 0, ptr %a, align 2;  %a = alloca i16, align 1 | store i16 0, ptr %a, align 2 | %r = add i8 1, 0
          """)
  void loadsAndStores(Verdict expected, String source, String target) {
    check(expected, source, target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;  %a = getelementptr inbounds i8, ptr %p, i64 %n | store ptr %a, ptr %q;  %a = getelementptr nusw i8, ptr %p, i64 %n | store ptr %a, ptr %q
          REFUTED; %a = getelementptr nusw i8, ptr %p, i64 %n | store ptr %a, ptr %q;      %a = getelementptr inbounds i8, ptr %p, i64 %n | store ptr %a, ptr %q
          PROVED;  %a = getelementptr nuw i8, ptr %p, i64 %n | %c = icmp ult ptr %a, %p | %r = zext i1 %c to i8;
          REFUTED; %a = getelementptr i8, ptr %p, i64 %n | %c = icmp ult ptr %a, %p | %r = zext i1 %c to i8;
          PROVED;  %c = icmp eq ptr @g, @h | %r = zext i1 %c to i8;
          REFUTED; %c = icmp eq ptr %p, %q | %s = select i1 %c, ptr %p, ptr %q | %r = load i8, ptr %s;  %r = load i8, ptr %q
          """)
  void pointers(Verdict expected, String source, String target) {
    check(expected, source, target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          REFUTED; %a = alloca i8 | store i8 1, ptr %a | call void @use(ptr %a);  %a = alloca i8 | store i8 2, ptr %a | call void @use(ptr %a)
          REFUTED; %a = alloca i8 | store i8 1, ptr %a | call void @use(ptr %a) | %r = load i8, ptr %a;  %a = alloca i8 | store i8 1, ptr %a | call void @use(ptr %a) | %r = add i8 1, 0
          REFUTED; %m = call ptr @malloc(i64 1) | store i8 1, ptr %m | store ptr %m, ptr %q;  %m = call ptr @malloc(i64 1) | store i8 2, ptr %m | store ptr %m, ptr %q
          REFUTED; store i8 1, ptr %p | call void @fill(ptr %p);
          PROVED;  %a = alloca i8 | store i8 1, ptr %a | call void @fill(ptr %a);
          PROVED;  %a = alloca i8 | call void @borrow(ptr %a) | store i8 1, ptr %a | call void @clobber();  %a = alloca i8 | call void @borrow(ptr %a) | call void @clobber()
          REFUTED; %a = alloca i8 | call void @use(ptr %a) | store i8 1, ptr %a | call void @clobber();     %a = alloca i8 | call void @use(ptr %a) | call void @clobber()
          REFUTED; %a = alloca i8 | store ptr %a, ptr %q | store i8 1, ptr %a | call void @clobber();       %a = alloca i8 | store ptr %a, ptr %q | call void @clobber()
          REFUTED; %u = call i8 @peek(ptr %p) | store i8 1, ptr %q | %r = call i8 @peek(ptr %p);            %r = call i8 @peek(ptr %p) | store i8 1, ptr %q
          PROVED;  %m = call ptr @malloc(i64 1) | store i8 %x, ptr %m | %r = load i8, ptr %m | call void @free(ptr %m);  %r = add i8 %x, 0
          REFUTED; %r = load i8, ptr %p | call void @free(ptr %p);  call void @free(ptr %p) | %r = load i8, ptr %p
          REFUTED; %v = call i32 @strlen(ptr %p) | store i8 0, ptr %p;  %v = call i32 @strlen(ptr %p) | store i8 1, ptr %p
          REFUTED; %m = call ptr @realloc(ptr %p, i64 %n) | store ptr %m, ptr %q;  %m = call ptr @realloc(ptr %p, i64 %n) | store ptr %m, ptr %q, align 16
          REFUTED; %r = load i8, ptr %p | call void @clobber();       call void @clobber() | %r = load i8, ptr %p
          REFUTED; %a = alloca i16 | call void @borrow(ptr %a);  %a = alloca i8 | call void @borrow(ptr %a)
          PROVED;  %a = alloca {} | %b = alloca {} | call void @use(ptr %a) | call void @use(ptr %b);  %a = alloca {} | call void @use(ptr %a) | call void @use(ptr %a)
          REFUTED; call void @look(ptr poison, i8 0) | call void @look(ptr %p, i8 1);  call void @look(ptr poison, i8 0) | call void @look(ptr poison, i8 1)
          """)
  void whatCalleesAndTheCallerSee(Verdict expected, String source, String target) {
    check(expected, source, target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;  (noalias) | store i8 1, ptr %p | store i8 2, ptr %q;  (noalias) | store i8 2, ptr %q | store i8 1, ptr %p
          REFUTED; store i8 1, ptr %p | store i8 1, ptr %q;              (noalias) | store i8 1, ptr %p | store i8 1, ptr %q
          REFUTED; store i8 1, ptr %p;                                   (readonly) | store i8 1, ptr %p
          PROVED;  (writeonly) | store i8 %x, ptr %p | %r = add i8 %x, 0;  (writeonly) | store i8 %x, ptr %p | %r = load i8, ptr %p
          REFUTED; (writeonly) | %v = load i8, ptr %p | %c = icmp eq ptr %p, %q | call void @@assume(i1 %c) | %r = load i8, ptr %q;  (writeonly) | %r = load i8, ptr %p
          UNKNOWN; (writeonly) | %v = load i8, ptr @g | store i8 %v, ptr @g | %r = call i8 @peek(ptr %p);  (writeonly) | %r = call i8 @peek(ptr %p)
          PROVED;  (writeonly) | store i8 1, ptr %p | store i8 %x, ptr %p | %r = call i8 @peek(ptr %p);  (writeonly) | store i8 %x, ptr %p | %r = call i8 @peek(ptr %p)
          UNKNOWN; store ptr %p, ptr %q;                                 (captures(none)) | store ptr %p, ptr %q
          PROVED;  (byval(i8)) | store i8 1, ptr %p;                     (byval(i8))
          REFUTED; store volatile i8 1, ptr %p | store volatile i8 1, ptr %p;  store volatile i8 1, ptr %p
          REFUTED; %v = load volatile i8, ptr %p;
          PROVED;  store i8 1, ptr %p, !tbaa !3 | store i8 2, ptr %q, !tbaa !4 | %r = load i8, ptr %p, !tbaa !3;  store i8 1, ptr %p, !tbaa !3 | store i8 2, ptr %q, !tbaa !4 | %r = add i8 1, 0
          REFUTED; store i8 1, ptr %p, !tbaa !3 | store i8 2, ptr %q, !tbaa !3 | %r = load i8, ptr %p, !tbaa !3;  store i8 1, ptr %p, !tbaa !3 | store i8 2, ptr %q, !tbaa !3 | %r = add i8 1, 0
          UNKNOWN; store i8 1, ptr %p;                                   store i8 1, ptr %p, !tbaa !3
          PROVED;  store i8 1, ptr %p, !alias.scope !7 | store i8 2, ptr %q, !noalias !7;  store i8 2, ptr %q | store i8 1, ptr %p
          REFUTED; store i8 1, ptr %p | store i8 2, ptr %q;              store i8 1, ptr %p, !alias.scope !7 | store i8 2, ptr %q, !noalias !7
          """)
  void promisesAndVolatile(Verdict expected, String source, String target) {
    check(expected, source, target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;  %m = call ptr @realloc(ptr %p, i64 6) | call void @free(ptr %m);  call void @free(ptr %p)
          REFUTED; call void @free(ptr %p);  %m = call ptr @realloc(ptr %p, i64 6) | call void @free(ptr %m)
          PROVED;  %m = call ptr @realloc(ptr %p, i64 6) | store ptr %m, ptr %q;  %m = call dereferenceable_or_null(6) ptr @realloc(ptr %p, i64 6) | store ptr %m, ptr %q
          REFUTED; %m = call ptr @realloc(ptr %p, i64 6) | store ptr %m, ptr %q;  %m = call dereferenceable_or_null(7) ptr @realloc(ptr %p, i64 6) | store ptr %m, ptr %q
          PROVED;  %m = call ptr @realloc(ptr null, i64 %n) | store ptr %m, ptr %q;  %m = call ptr @malloc(i64 %n) | store ptr %m, ptr %q
          PROVED;  store i8 %x, ptr %p | %m = call ptr @realloc(ptr %p, i64 6) | %r = load i8, ptr %m | store ptr %m, ptr %q;  store i8 %x, ptr %p | %m = call ptr @realloc(ptr %p, i64 6) | %r = add i8 %x, 0 | store ptr %m, ptr %q
          REFUTED; store i8 %x, ptr %p | %m = call ptr @realloc(ptr %p, i64 6) | store ptr %m, ptr %q;  %m = call ptr @realloc(ptr %p, i64 6) | store ptr %m, ptr %q
          REFUTED; %r = load i8, ptr %p | %m = call ptr @realloc(ptr %p, i64 6) | store ptr %m, ptr %q;  %m = call ptr @realloc(ptr %p, i64 6) | %r = load i8, ptr %p | store ptr %m, ptr %q
          UNKNOWN; %m = call ptr @realloc(ptr %p, i64 6) | %c = icmp eq ptr %m, %p | %d = icmp ne ptr %m, null | %e = and i1 %c, %d | %r = zext i1 %e to i8 | store ptr %m, ptr %q;  %m = call ptr @realloc(ptr %p, i64 6) | store ptr %m, ptr %q
          REFUTED; %m = call ptr @malloc(i64 2) | call void @use(ptr %m);  %m = call ptr @malloc(i64 2) | call void @use(ptr nonnull %m)
          PROVED;  %m = call ptr @malloc(i64 2) | store i8 0, ptr %m | call void @use(ptr %m);  %m = call ptr @malloc(i64 2) | store i8 0, ptr %m | call void @use(ptr nonnull %m)
          REFUTED; %m = call ptr @malloc(i64 2) | call void @use(ptr %m);  %m = call ptr @malloc(i64 1) | call void @use(ptr %m)
          """)
  void reallocationAndFailure(Verdict expected, String source, String target) {
    check(expected, source, target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;  %t = alloca i8 | %d = alloca i16 | %s = getelementptr i8, ptr %d, i64 1 | call void @borrow(ptr %t) | call void @@memcpy(ptr %s, ptr %t, i64 1, i1 0) | call void @use(ptr %d);  %t = alloca i8 | %d = alloca i16 | %s = getelementptr i8, ptr %d, i64 1 | call void @borrow(ptr %s) | call void @use(ptr %d)
          PROVED;  %t = alloca i8 | %d = alloca i16 | %s = getelementptr i8, ptr %d, i64 1 | call void @use(ptr %t) | call void @@memcpy(ptr %s, ptr %t, i64 1, i1 0) | %r = load i8, ptr %s;  %t = alloca i8 | %d = alloca i16 | %s = getelementptr i8, ptr %d, i64 1 | call void @use(ptr %s) | %r = load i8, ptr %s
          UNKNOWN; %t = alloca i8 | %d = alloca i16 | %s = getelementptr i8, ptr %d, i64 1 | store i8 poison, ptr %s | call void @borrow(ptr %t) | call void @@memcpy(ptr %s, ptr %t, i64 1, i1 0) | %r = load i8, ptr %s;  %t = alloca i8 | %d = alloca i16 | %s = getelementptr i8, ptr %d, i64 1 | store i8 poison, ptr %s | call void @borrow(ptr %s) | %r = load i8, ptr %s
          UNKNOWN; %t = alloca i8 | %d = alloca i16 | %s = getelementptr i8, ptr %d, i64 1 | call void @use(ptr %d) | store i8 undef, ptr %s | call void @borrow(ptr %t) | call void @@memcpy(ptr %s, ptr %t, i64 1, i1 0) | %r = load i8, ptr %s;  %t = alloca i8 | %d = alloca i16 | %s = getelementptr i8, ptr %d, i64 1 | call void @use(ptr %d) | store i8 undef, ptr %s | call void @borrow(ptr %s) | %r = load i8, ptr %s
          UNKNOWN; %t = alloca i8 | %d = alloca i16 | %s = getelementptr i8, ptr %d, i64 1 | call void @use(ptr %t) | call void @@memcpy(ptr %s, ptr %t, i64 1, i1 0) | call void @clobber() | %r = load i8, ptr %s;  %t = alloca i8 | %d = alloca i16 | %s = getelementptr i8, ptr %d, i64 1 | call void @use(ptr %s) | call void @clobber() | %r = load i8, ptr %s
          UNKNOWN; %t = alloca i8 | %d = alloca i16 | %s = getelementptr i8, ptr %d, i64 1 | call void @use(ptr %t) | call void @@memcpy(ptr %s, ptr %t, i64 1, i1 0) | call void @@lifetime.end(ptr %t) | call void @use(ptr %s);  %t = alloca i8 | %d = alloca i16 | %s = getelementptr i8, ptr %d, i64 1 | call void @use(ptr %s) | call void @@lifetime.end(ptr %t) | call void @use(ptr %s)
          UNKNOWN; %t = alloca i8, align 2 | %d = alloca i16 | %s = getelementptr i8, ptr %d, i64 1 | call void @borrow(ptr %t) | call void @@memcpy(ptr %s, ptr %t, i64 1, i1 0) | %r = load i8, ptr %s;  %t = alloca i8, align 2 | %d = alloca i16 | %s = getelementptr i8, ptr %d, i64 1 | call void @borrow(ptr %s) | %r = load i8, ptr %s
          UNKNOWN; %t = alloca {} | call void @borrow(ptr %t);  %d = alloca i8 | %s = getelementptr inbounds i8, ptr %d, i64 9 | call void @borrow(ptr %s)
          UNKNOWN; %t = alloca i8 | call void @borrow(ptr %t) | %r = load i8, ptr %t;  %d = alloca i16 | call void @borrow(ptr %d) | %r = load i8, ptr %d, !tbaa !4
          UNKNOWN; %t = alloca i8 | call void @borrow(ptr %t) noreturn;  %d = alloca i16 | %i = call ptr @@invariant.start(i64 2, ptr %d) | call void @borrow(ptr %d) noreturn
          UNKNOWN; %t = alloca i8 | store i8 poison, ptr %t | call void @borrow(ptr %t) noreturn;  %d = alloca i16 | call void @@lifetime.end(ptr %d) | call void @borrow(ptr %d) noreturn
          """)
  void callSlots(Verdict expected, String source, String target) {
    check(expected, source, target);
  }

  /** Each of these is wrong in a way that the bytes in memory do not show. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          call void @fill(ptr writeonly %p) nofree | call void @free(ptr %p);  call void @free(ptr %p) | call void @fill(ptr writeonly %p) nofree
          %a = alloca i64 | store i64 1, ptr %a, align 8;  %r = add i8 2, 0
          %a = alloca i8 | call void @@memset(ptr %a, i8 1, i64 1, i1 0) | %r = load i8, ptr %a;  %a = alloca i8 | tail call void @@memset(ptr %a, i8 1, i64 1, i1 0) | %r = load i8, ptr %a
          call void @@memmove(ptr %p, ptr %q, i64 4, i1 0);  call void @@memmove(ptr noalias %p, ptr noalias %q, i64 4, i1 0)
          call void @clobber(), !noalias !7 | %r = load i8, ptr %p;  call void @clobber(), !noalias !7 | %r = load i8, ptr %p, !alias.scope !7
          (initializes((0, 1))) | %c = icmp eq ptr %p, @g | call void @@assume(i1 %c) | store i8 0, ptr @g | store i8 0, ptr %p;  (initializes((0, 1))) | store i8 0, ptr @g
          (readonly dereferenceable(1)) | %c = icmp eq ptr %p, @g | call void @@assume(i1 %c) | call void @use(ptr @g);  (readonly dereferenceable(1)) | call void @use(ptr %p)
          %m = call ptr @malloc(i64 4) | call void @free(ptr nonnull %p) | store ptr %m, ptr %q | %c = icmp eq ptr %p, %m | %r = zext i1 %c to i8;  call void @free(ptr nonnull %p) | %m = call ptr @malloc(i64 4) | store ptr %m, ptr %q | %c = icmp eq ptr %p, %m | %r = zext i1 %c to i8
          %s = alloca ptr | store ptr %p, ptr %s | %t = getelementptr i8, ptr %s, i64 1 | %r = load i8, ptr %t;  (captures(none)) | %s = alloca ptr | store ptr %p, ptr %s | %t = getelementptr i8, ptr %s, i64 1 | %r = load i8, ptr %t
          (byval(i8)) | store i8 1, ptr %p;  (byval(i8) readonly) | store i8 1, ptr %p
          %i = call ptr @@invariant.start(i64 1, ptr %p) | %r = load i8, ptr %p;  %i = call ptr @@invariant.start(i64 1, ptr %p) | %r = load i8, ptr %p | store i8 7, ptr %p | store i8 %r, ptr %p
          (writable dereferenceable(1));       (writable dead_on_return dereferenceable(1))
          %a = alloca i8 | %b = call ptr @same(ptr %a) | %f = freeze ptr %b | %c = icmp eq ptr %a, %f | %r = zext i1 %c to i8;
          %f = freeze i8 poison | store i8 %f, ptr %p;  store i8 undef, ptr %p
          %a = alloca i8 | store i8 1, ptr %a | %i = ptrtoint ptr %a to i64 | call void @number(i64 %i);  %a = alloca i8 | store i8 1, ptr %a | %i = ptrtoaddr ptr %a to i64 | call void @number(i64 %i)
          %a = alloca i8 | store i8 %x, ptr %a | %v = load i8, ptr %a | %r = and i8 %v, 1;  %a = alloca i8 | store i8 %x, ptr %a | %v = load i1, ptr %a | %r = zext i1 %v to i8
          %a = alloca i8 | call void @use(ptr %a) | %r = load i8, ptr %a, !tbaa !3;  %a = alloca i8 | call void @use(ptr %a) | %r = load i8, ptr %a, !tbaa !4
          %a = alloca i8 | store volatile i8 1, ptr %a;  store volatile i8 1, ptr null
          %i = ptrtoint ptr %p to i64 | %j = ptrtoint ptr @g to i64 | %d = sub i64 %j, %i | %a = getelementptr i8, ptr %p, i64 %d | %k = ptrtoint ptr %a to i64 | %b = inttoptr i64 %k to ptr | store i8 1, ptr %b;  store i8 1, ptr %p
          store ptr %p, ptr %q;  %i = ptrtoint ptr %p to i64 | %a = inttoptr i64 %i to ptr | store ptr %a, ptr %q
          call void @_ZdlPvm(ptr %p, i64 8);  call void @_ZdlPvm(ptr %p, i64 16)
          %k = add i8 %x, 1 | %m = call ptr @pool(i64 1, i8 %k) | store ptr %m, ptr %q;  %k = add i8 %x, 2 | %m = call ptr @pool(i64 1, i8 %k) | store ptr %m, ptr %q
          %t = getelementptr i8, ptr %q, i64 1 | %r = load i8, ptr %t | call void @free(ptr %p);  (noalias) | %t = getelementptr i8, ptr %q, i64 1 | %r = load i8, ptr %t | call void @free(ptr %p)
          ;  %w = call i64 @fwrite(ptr %p, i64 0, i64 1, ptr poison)
          ;  %w = call i32 @fputs(ptr @empty, ptr poison)
          %b = alloca i8 | %z = load i8, ptr %b, !invariant.load !{} | %a = alloca i8 | store i8 1, ptr %a | %v = load i8, ptr %a | store i8 2, ptr %a | %r = load i8, ptr %a;  %a = alloca i8 | store i8 1, ptr %a | %v = load i8, ptr %a, !invariant.load !{} | store i8 2, ptr %a | %r = load i8, ptr %a, !invariant.load !{}
          call void @@memmove(ptr noalias @g, ptr @h, i64 1, i1 0) | call void @@memmove(ptr %p, ptr %q, i64 4, i1 0);  call void @@memmove(ptr noalias @g, ptr @h, i64 1, i1 0) | call void @@memmove(ptr noalias %p, ptr %q, i64 4, i1 0)
          %m = call ptr @_Znwm(i64 %n) | store i8 0, ptr %m | %r = load i8, ptr %m;  %c = icmp slt i64 %n, 0 | %r = zext i1 %c to i8
          %m = call ptr @_Znwm(i64 %n) | store i8 0, ptr %m | store ptr %m, ptr %q;  %c = icmp sge i64 %n, 0 | call void @@assume(i1 %c) | %m = call ptr @_Znwm(i64 %n) | store i8 0, ptr %m | store ptr %m, ptr %q
          ;  %m = call ptr @_Znwm(i64 -1)
          %b = alloca i8 | %z = load i8, ptr %b, !invariant.load !{} | %a = alloca i8 | store i8 1, ptr %a | %v = load i8, ptr %a | store i8 2, ptr %a | %r = load i8, ptr %a;  %c = alloca i8 | store i8 1, ptr %c | %v = load i8, ptr %c, !invariant.load !{} | store i8 2, ptr %c | %r = load i8, ptr %c
          %b = alloca i1 | store i1 0, ptr %b | %z = load i1, ptr %b | %r = and i8 %x, 1;  %c = alloca i8 | store i8 %x, ptr %c | %v = load i1, ptr %c | %r = zext i1 %v to i8
          %b = alloca i1 | store i1 0, ptr %b | %z = load i1, ptr %b | %r = and i8 %x, 1;  %b = alloca i8 | store i8 %x, ptr %b | %v = load i1, ptr %b | %r = zext i1 %v to i8
          %a = alloca i8 | store i8 1, ptr %a | %u = tail call i8 @peek(ptr %p) | %r = call i8 @peek(ptr %a);  %a = alloca i8 | %u = tail call i8 @peek(ptr %p) | %r = tail call i8 @peek(ptr %a)
          %m = call ptr @malloc(i64 -1) | store ptr %m, ptr %q;  %m = call ptr @malloc(i64 0) | store ptr %m, ptr %q
          %m = call ptr @malloc(i64 1) | call void @free(ptr %m);  %m = call ptr @_Znwm(i64 1) | call void @free(ptr %m)
          %m = call ptr @valloc(i64 1) | store ptr %m, ptr %q;  %m = call ptr @malloc(i64 1) | store ptr %m, ptr %q
          %m = call ptr @malloc(i64  64) | store ptr %m, ptr %q;  %m = call ptr @malloc(i64 allocalign 64) | store ptr %m, ptr %q
          call void @free(ptr  %p);  call void @free(ptr nofree %p)
          call void @free(ptr %p) ;  call void @free(ptr %p) memory(inaccessiblemem: readwrite)
          call void @_ZdlPvm(ptr %p, i64 1) | call void @_ZdlPvm(ptr %q, i64 2);  call void @_ZdlPvm(ptr %p, i64 2) | call void @_ZdlPvm(ptr %q, i64 1)
          %a = alloca i8 | store i8 0, ptr %a | %r = load i8, ptr %p, !invariant.load !{} | store i8 %r, ptr %p;  %r = load i8, ptr %p, !invariant.load !{} | store i8 0, ptr %p | store i8 %r, ptr %p
          (noalias  dereferenceable(2)) | store i8 0, ptr %p | %r = load i8, ptr %q;  (noalias writable dereferenceable(2)) | store i8 0, ptr %p | %r = load i8, ptr %q
          () | %m = call ptr @realloc(ptr %p, i64 1) | store ptr %m, ptr %q;  (writeonly) | %m = call ptr @realloc(ptr %p, i64 1) | store ptr %m, ptr %q
          (byval(i8) ) | call void @use(ptr %p);  (byval(i8) captures(none)) | call void @use(ptr %p)
          (byval(i8) ) | store ptr %p, ptr %q | call void @clobber();  (byval(i8) readonly) | store ptr %p, ptr %q | call void @clobber()
          %m = call ptr @@launder.invariant.group(ptr  %p) | store ptr %m, ptr %q;  %m = call ptr @@launder.invariant.group(ptr captures(none) %p) | store ptr %m, ptr %q
          %a = alloca i8 | %i = call i64 @hide(ptr %a) | %b = inttoptr i64 %i to ptr | store i8 1, ptr %a | store i8 2, ptr %b | %r = load i8, ptr %a;  %a = alloca i8 | %i = call i64 @hide(ptr %a) | %b = inttoptr i64 %i to ptr | store i8 1, ptr %a | store i8 2, ptr %b | %r = add i8 1, 0
          %v = load i8, ptr %p | call void @keepsAlive(ptr %p);  call void @keepsAlive(ptr %p) | %v = load i8, ptr %p
          (noalias) | store i8 0, ptr %q | %v = load i16, ptr %q, align 1 | %r = call i8 @peek(ptr %p);  (noalias) | store i8 0, ptr %q | %v = load <2 x i8>, ptr %q, align 1 | store <2 x i8> %v, ptr %q, align 1 | %r = call i8 @peek(ptr %p)
          %a = getelementptr i8, ptr @clobber, i64 -1 | %r = load i8, ptr %a;  %r = add i8 7, 0
          ;  call ptr @_Znwm(i64 9223372036854775807) | call ptr @_Znwm(i64 9223372036854775807) | call ptr @_Znwm(i64 9223372036854775807) | %r = add i8 1, 0
          (byval(i8) readonly) | call void @use(ptr %p);  (byval(i8) readonly) | call void @use(ptr %p) | store i8 1, ptr %p
          %m = call ptr @@ptrmask(ptr  %p, i64 -1) | store ptr %m, ptr %q;  %m = call ptr @@ptrmask(ptr captures(none) %p, i64 -1) | store ptr %m, ptr %q
          call void @free(ptr null) memory(none) | call void @free(ptr %p) ;  call void @free(ptr null) memory(none) | call void @free(ptr %p) memory(none)
          (noalias writable dereferenceable(1)) | %v = load i16, ptr %p, align 1 | call void @clobber();  (noalias writable dereferenceable(2)) | %v = load i16, ptr %p, align 1 | call void @clobber()
          store volatile i8 1, ptr null;  %a = alloca i8 | store volatile i8 1, ptr %a
          %a = alloca i8 | store volatile i8 1, ptr null | store volatile i8 1, ptr %a;  %a = alloca i8 | store volatile i8 1, ptr %a | store volatile i8 1, ptr null
          %a = alloca i8 | store i8 1, ptr %a | %s = insertvalue {ptr} poison, ptr %a, 0 | call void @unpack({ptr} %s) | %r = load i8, ptr %a;  %a = alloca i8 | store i8 1, ptr %a | %s = insertvalue {ptr} poison, ptr %a, 0 | call void @unpack({ptr} %s) | %r = add i8 1, 0
          %a = alloca i8, align 256 | %s = alloca ptr | store ptr %a, ptr %s | store i8 0, ptr %s | %i = load i64, ptr %s | store i8 1, ptr %a | call void @number(i64 %i) | %r = load i8, ptr %a;  %a = alloca i8, align 256 | %s = alloca ptr | store ptr %a, ptr %s | store i8 0, ptr %s | %i = load i64, ptr %s | store i8 1, ptr %a | call void @number(i64 %i) | %r = add i8 1, 0
          %s = alloca [9 x i8], align 8 | store ptr %p, ptr %s | %t = getelementptr i8, ptr %s, i64 1 | %v = load ptr, ptr %t, align 1 | store ptr %v, ptr %q;  (captures(none)) | %s = alloca [9 x i8], align 8 | store ptr %p, ptr %s | %t = getelementptr i8, ptr %s, i64 1 | %v = load ptr, ptr %t, align 1 | store ptr %v, ptr %q
          %i = call i64 @address(ptr %p) | store i64 %i, ptr %q;  (captures(ret: address)) | %i = call i64 @address(ptr %p) | store i64 %i, ptr %q
          %r = load i8, ptr %p | call void @free(ptr %p);  (dereferenceable(1)) | %r = load i8, ptr %p | call void @free(ptr %p)
          %r = load i8, ptr %p | call void @clobber();  (dereferenceable(1)) | %r = load i8, ptr %p | call void @clobber()
          (dead_on_return dereferenceable(2)) | store i8 1, ptr %p;  (writable dead_on_return dereferenceable(2)) | store i8 1, ptr %p
          store i16 1, ptr %p | call void @use(ptr dead_on_return writable dereferenceable(1) %p);  store i16 1, ptr %p | call void @use(ptr dead_on_return writable dereferenceable(2) %p)
          (dead_on_return(1)) | store i16 1, ptr %p;  (dead_on_return(1))
          call void @@memset.element.unordered.atomic(ptr align 1 %p, i8 0, i64 1, i32 1);  (initializes((0, 1))) | call void @@memset.element.unordered.atomic(ptr align 1 %p, i8 0, i64 1, i32 1)
          (initializes((0, 1))) | %v = load i8, ptr %p | %c = icmp eq ptr %p, %q | call void @@assume(i1 %c) | %r = load i8, ptr %q | store i8 0, ptr %p;  (initializes((0, 1))) | %v = load i8, ptr %p | %c = icmp eq ptr %p, %q | call void @@assume(i1 %c) | %r = load i8, ptr %p | store i8 0, ptr %p
          ;  (allocptr)
          %a = alloca i16 | call void @@memcpy(ptr %a, ptr %p, i64 2, i1 0) | call void @take(ptr byval(i16) %a);  call void @take(ptr byval(i16) %p)
          %m = call ptr @make() | %v = load i32, ptr %m, !tbaa !3;  %m = call ptr @make() | %v = load i32, ptr %m, !tbaa !4
          (byval(i8)) | %r = load i8, ptr %p;  (byval(i8)) | %r = load i8, ptr %p, !invariant.load !{}
          ;  %k = add i64 0, 9223372036854775807 | %a = alloca i8, i64 %k | %b = alloca i8, i64 %k | %c = alloca i8, i64 %k | %r = add i8 1, 0
          %l = call ptr @@launder.invariant.group(ptr %p) | call void @use(ptr %l);  %l = call ptr @@launder.invariant.group(ptr %p) | call void @use(ptr %p)
          %l = call ptr @@launder.invariant.group(ptr %p) | %k = call ptr @@launder.invariant.group(ptr %p) | call void @use(ptr %l) | call void @use(ptr %k);  %l = call ptr @@launder.invariant.group(ptr %p) | %k = call ptr @@launder.invariant.group(ptr %p) | call void @use(ptr %l) | call void @use(ptr %l)
          %m = call ptr @@ptrmask(ptr %p, i64 -2) | store ptr %m, ptr %q;  %m = call noalias ptr @@ptrmask(ptr %p, i64 -2) | store ptr %m, ptr %q
          call void @free(ptr %p);  call void @free(ptr %p) noreturn
          call void @@memset(ptr %p, i8 0, i64 1, i1 0);  call void @@memset(ptr byval(i8) %p, i8 0, i64 1, i1 0)
          %m = call ptr @_Znwm(i64 1) | store ptr %m, ptr %q;  %m = call ptr @_Znwm(i64 1) nounwind | store ptr %m, ptr %q
          %m = call ptr @_Znwm(i64 1) | store ptr %m, ptr %q;  %m = call ptr @_Znwm(i64 1) allockind("alloc,zeroed") | store ptr %m, ptr %q
          %m = call ptr @_ZnwmRKSt9nothrow_t(i64 1, ptr @g) | store ptr %m, ptr %q;  %m = call ptr @_Znwm(i64 1) | store ptr %m, ptr %q
          store i8 1, ptr %p | %m = call ptr @carve(i64 1, ptr %p) | store i8 2, ptr %p | store ptr %m, ptr %q;  %m = call ptr @carve(i64 1, ptr %p) | store i8 2, ptr %p | store ptr %m, ptr %q
          """)
  void subtlyWrongFoldsAreNotProved(String source, String target) {
    check(Verdict.UNKNOWN, source, target);
  }

  /** LLVM makes each of these, and a witness against one would break a promise of the source's. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          store volatile i8 1, ptr %p | %r = load i8, ptr %p;  store volatile i8 1, ptr %p | %r = add i8 1, 0
          (noalias) | %u = call i8 @peek(ptr %p) | store i8 1, ptr %q | %v = call i8 @peek(ptr %p) | %r = sub i8 %u, %v;  (noalias) | store i8 1, ptr %q
          (noalias readonly) | store ptr %p, ptr %q | %u = load i8, ptr %p | call void @clobber() | %v = load i8, ptr %p | %r = sub i8 %u, %v;  (noalias readonly) | store ptr %p, ptr %q | call void @clobber()
          (dereferenceable(1)) | call void @free(ptr %q);  (dereferenceable(1)) | call void @free(ptr %q) | %v = load i8, ptr %p
          store i8 1, ptr @g | store i8 2, ptr inttoptr (i64 4096 to ptr) | %r = load i8, ptr @g;  store i8 1, ptr @g | store i8 2, ptr inttoptr (i64 4096 to ptr) | %r = add i8 1, 0
          %v = call <8 x i1> @@masked.load(ptr %p, <8 x i1> splat (i1 1), <8 x i1> poison) | %r = bitcast <8 x i1> %v to i8;  %r = load i8, ptr %p
          %s = alloca ptr | store ptr @quiet, ptr %s | %f = load ptr, ptr %s | %v = call i8 %f();
          %m = call ptr @malloc(i64 8) | store ptr %m, ptr %q | %s = call i64 @@objectsize(ptr %m, i1 1, i1 0, i1 0) | %r = trunc i64 %s to i8;  %m = call ptr @malloc(i64 8) | store ptr %m, ptr %q | %s = add i64 8, 0 | %r = trunc i64 %s to i8
          """)
  void rightFoldsAreNotRefuted(String source, String target) {
    Result result = VERIFIER.check(new Refinement(function(source), function(target)));
    assertNotEquals(Verdict.REFUTED, result.verdict(), result::toString);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          %k = mul i64 %n, 8 | call void @_ZdlPvm(ptr %p, i64 %k);  %j = shl i64 %n, 3 | call void @_ZdlPvm(ptr %p, i64 %j)
          %k = add i8 %x, %x | %m = call ptr @pool(i64 1, i8 %k) | store ptr %m, ptr %q;  %j = shl i8 %x, 1 | %m = call ptr @pool(i64 1, i8 %j) | store ptr %m, ptr %q
          (noalias) | %r = load i8, ptr %q | call void @free(ptr %p);  (noalias) | call void @free(ptr %p) | %r = load i8, ptr %q
          %a = alloca i16 | store i1 1, ptr %a | %v = load i1, ptr %a | %r = zext i1 %v to i8;  %b = alloca i8 | store i1 1, ptr %b | %v = load i1, ptr %b | %r = zext i1 %v to i8
          %m = call ptr @_Znwm(i64 %n) | store i8 0, ptr %m | %r = load i8, ptr %m;
          %m = call ptr @_Znwm(i64 %n) | store i8 0, ptr %m | store ptr %m, ptr %q;  %m = call ptr @_Znwm(i64 %n) | store i8 0, ptr %m | store i8 0, ptr %m | store ptr %m, ptr %q
          %a = alloca i16 | store i8 %x, ptr %a | %r = load i8, ptr %a, !invariant.load !{};  %b = alloca i8 | store i8 %x, ptr %b | %r = load i8, ptr %b, !invariant.load !{}
          (noalias writable dereferenceable(1)) | %r = load i8, ptr %q;  (noalias writable dereferenceable(1)) | %v = load i8, ptr %p | store i8 %v, ptr %p | %r = load i8, ptr %q
          %r = load i8, ptr %p;  (dereferenceable(1)) | %r = load i8, ptr %p
          %s = call ptr @@strip.invariant.group(ptr %p) | %l = call ptr @@launder.invariant.group(ptr %s) | call void @use(ptr %l);  %l = call ptr @@launder.invariant.group(ptr %p) | call void @use(ptr %l)
          %m = call ptr @make() | %v = load i32, ptr %m, !tbaa !3;  %k = call ptr @make() | %v = load i32, ptr %k, !tbaa !3
          %a = alloca i8 | %s = alloca ptr | store ptr %a, ptr %s | %v = load ptr, ptr %s | store i8 1, ptr %v | call void @clobber() | %r = load i8, ptr %a;  call void @clobber() | %r = add i8 1, 0
          """)
  void foldsThatKeepTheirPromisesAreProved(String source, String target) {
    check(Verdict.PROVED, source, target);
  }

  @Test
  void aFunctionThatPromisesNoEffectMayNotStartToAllocate() {
    String text = MODULE + "define void @f() memory(none) {\n%s\nret void\n}";
    Refinement claim =
        new Refinement(
            IrReader.function(text.formatted("")),
            IrReader.function(text.formatted("%m = call ptr @malloc(i64 1)")));
    assertEquals(Verdict.UNSUPPORTED, VERIFIER.check(claim).verdict());
  }

  /** {@code GainedPromiseTest} sweeps each promise over each position. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          UNKNOWN; %a = call ptr @malloc(i64 1) | call void @use(ptr %a);  %a = call ptr @malloc(i64 1) nosync | call void @use(ptr %a)
          UNKNOWN; %a = call ptr @pool(i64 1, i8 0);  %a = call ptr @pool(i64 1, i8 0) nounwind
          UNKNOWN; %a = call ptr @_Znwm(i64 1) nounwind | %b = call ptr @_Znwm(i64 1);  %a = call ptr @_Znwm(i64 1) nounwind | %b = call ptr @_Znwm(i64 1) nounwind
          PROVED;  %m = add i64 %n, 0 | %a = call ptr @pool(i64 %m, i8 0) nounwind | call void @use(ptr %a);  %a = call ptr @pool(i64 %n, i8 0) nounwind | call void @use(ptr %a)
          UNKNOWN; call void @free(ptr inreg %p);  call void @free(ptr %p)
          UNKNOWN; %a = call ptr %p(i64 %n);  %a = call ptr %p(i64 %n) allocsize(0)
          UNKNOWN; store ptr @clobber, ptr %p;  store ptr @clobber, ptr %p | %v = load i8, ptr @clobber
          PROVED;  %v = load i8, ptr @clobber | %r = add i8 %v, 0;  %r = load i8, ptr @clobber
          UNSUPPORTED; (byval(i8) dereferenceable(2));  (byval(i8) dereferenceable(2)) | %v = load i16, ptr %p, align 1
          """)
  void aTargetGainsNoWrongPromise(Verdict expected, String source, String target) {
    check(expected, source, target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          UNKNOWN; i8;        %r = mul i8 %v, 2;                                 %r = add i8 %v, %v
          PROVED;  i8;        %r = add i8 %v, %v;                                %r = mul i8 %v, 2
          UNKNOWN; i8 ;       %f = freeze i8 %v | %r = xor i8 %f, %f | store i8 %v, ptr %q;  %r = xor i8 %v, %v | store i8 %v, ptr %q
          UNKNOWN; <1 x i8>;  %e = bitcast <1 x i8> %v to i8 | %r = mul i8 %e, 2;  %e = bitcast <1 x i8> %v to i8 | %r = add i8 %e, %e
          UNKNOWN; ptr;       %e = ptrtoaddr ptr %v to i64 | %t = trunc i64 %e to i8 | %r = mul i8 %t, 2;  %e = ptrtoaddr ptr %v to i64 | %t = trunc i64 %e to i8 | %r = add i8 %t, %t
          UNKNOWN; {i8, i8};  %e = extractvalue {i8, i8} %v, 1 | %r = mul i8 %e, 2;  %e = extractvalue {i8, i8} %v, 1 | %r = add i8 %e, %e
          PROVED;  {i8, i8};  %e = extractvalue {i8, i8} %v, 1 | %r = mul i8 %e, 2;  %e = extractvalue {i8, i8} %v, 1 | %r = shl i8 %e, 1
          """)
  void aVolatileLoadMayGiveUndef(Verdict expected, String type, String source, String target) {
    String load = "%a = alloca i64 | %v = load volatile " + type + ", ptr %a | ";
    check(expected, load + source, load + target);
  }

  /** The branch is UB if its part is undef, so the value cannot be wholly undef. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          half;      %i = bitcast half %v to i16
          ptr;       %w = ptrtoaddr ptr %v to i64 | %i = trunc i64 %w to i16
          <2 x ptr>; %w = ptrtoaddr <2 x ptr> %v to <2 x i64> | %t = trunc <2 x i64> %w to <2 x i8> | %i = bitcast <2 x i8> %t to i16
          [2 x i8];  %l = extractvalue [2 x i8] %v, 0 | %u = extractvalue [2 x i8] %v, 1 | %s = insertelement <2 x i8> poison, i8 %l, i8 0 | %t = insertelement <2 x i8> %s, i8 %u, i8 1 | %i = bitcast <2 x i8> %t to i16
          """)
  void aVolatileLoadMayGiveUndefInPart(String type, String toInteger) {
    String start =
        "%a = alloca i128 | store i8 0, ptr %a | %v = load volatile "
            + type
            + ", ptr %a | "
            + toInteger
            + " | %low = trunc i16 %i to i1 | br i1 %low, label %odd, label %even"
            + " | odd: | unreachable | even: | %h = lshr i16 %i, 8 | %e = trunc i16 %h to i8 | ";
    check(Verdict.UNKNOWN, start + "%r = mul i8 %e, 2", start + "%r = add i8 %e, %e");
    check(Verdict.PROVED, start + "%r = mul i8 %e, 2", start + "%r = shl i8 %e, 1");
  }

  @Test
  void aPromiseIsKeptOfASizeThatMayBeUndef() {
    String kept = "%a = call ptr @_Znwm(i64 %n) nounwind | call void @use(ptr %a)";
    Refinement pair =
        new Refinement(function("%dead = call ptr @_Znwm(i64 1) | " + kept), function(kept));
    try (Verifier withUndef = new Verifier(Options.builder().undefInputs(true).build())) {
      Result result = withUndef.check(pair);
      assertEquals(Verdict.PROVED, result.verdict(), result::toString);
    }
  }

  private static void check(Verdict expected, String source, String target) {
    Result result = VERIFIER.check(new Refinement(function(source), function(target)));
    if (expected == Verdict.UNKNOWN) {
      assertNotEquals(Verdict.PROVED, result.verdict(), result::toString);
    } else {
      assertEquals(expected, result.verdict(), result::toString);
    }
  }

  private static IrFunction function(String body) {
    String lines = body == null ? "" : body.replace("@@", "@llvm.").replace('|', '\n');
    String attributes = "";
    if (lines.startsWith("(")) {
      String first = lines.lines().findFirst().orElseThrow().strip();
      attributes = first.substring(1, first.length() - 1);
      lines = lines.substring(first.length());
    }
    return IrReader.function(
        "%sdefine i8 @f(ptr %s %%p, ptr %%q, i8 %%x, i64 %%n) {\n%s\nret i8 %s\n}"
            .formatted(MODULE, attributes, lines, lines.contains("%r =") ? "%r" : "0"));
  }
}
