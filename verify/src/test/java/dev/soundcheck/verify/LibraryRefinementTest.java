package dev.soundcheck.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Folds of the C library, each beside a near miss. A row has the verdict, the result's type, and
 * the two bodies, in which {@code |} separates lines and {@code %r} is returned.
 */
class LibraryRefinementTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofMinutes(1)).undefInputs(false).build());
  private static final String CONTEXT =
      """
      @abc = constant [4 x i8] c"abc\\00"
      @line = constant [5 x i8] c"abc\\0A\\00"
      @a = constant [2 x i8] c"a\\00"
      @s = constant [3 x i8] c"%s\\00"
      @hex = constant [7 x i8] c" -0x1f\\00"
      @huge = constant [11 x i8] c"4294967296\\00"
      @wide = constant [3 x i32] [i32 256, i32 65536, i32 0]
      !llvm.module.flags = !{!0}
      !0 = !{i32 1, !"wchar_size", i32 4}
      declare i64 @wcslen(ptr)
      declare i64 @strlen(ptr)
      declare ptr @memchr(ptr, i32, i64)
      declare ptr @strchr(ptr, i32)
      declare ptr @strstr(ptr, ptr)
      declare ptr @strcpy(ptr, ptr)
      declare ptr @memcpy(ptr, ptr, i64)
      declare ptr @strncat(ptr, ptr, i64)
      declare i64 @strlcpy(ptr, ptr, i64)
      declare ptr @strncpy(ptr, ptr, i64)
      declare ptr @__memset_chk(ptr, i32, i64, i64)
      declare i32 @strcmp(ptr, ptr)
      declare i32 @memcmp(ptr, ptr, i64)
      declare i32 @printf(ptr, ...)
      declare i32 @snprintf(ptr, i64, ptr, ...)
      declare i32 @puts(ptr)
      declare i32 @putchar(i32)
      declare i64 @strtol(ptr, ptr, i32)
      declare i32 @atoi(ptr)
      declare i32 @htonl(i32)
      declare i8 @strrchr(ptr, i32)
      declare i8 @g()
      declare i8 @h()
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
          PROVED;      i64; %r = call i64 @strlen(ptr @abc); %r = add i64 0, 3
          REFUTED;     i64; %r = call i64 @strlen(ptr @abc); %r = add i64 0, 4
          REFUTED;     i64; %r = call i64 @strlen(ptr @abc) nobuiltin; %r = add i64 0, 3
          PROVED;      i64; %r = call i64 @strlen(ptr %p); %r = call i64 @strlen(ptr noundef nonnull dereferenceable(1) %p)
          REFUTED;     i64; %r = call i64 @strlen(ptr %p); %r = call i64 @strlen(ptr dereferenceable(2) %p)
          UNSUPPORTED; i64; %r = call i64 @strlen(ptr %p); %r = call i64 @strlen(ptr readnone %p)
          PROVED;      i1;  %l = call i64 @strlen(ptr %p) | %r = icmp eq i64 %l, 0; %b = load i8, ptr %p | %r = icmp eq i8 %b, 0
          REFUTED;     i1;  %l = call i64 @strlen(ptr %p) | %r = icmp eq i64 %l, 1; %b = load i8, ptr %p | %r = icmp ne i8 %b, 0
          REFUTED;     i8;  %r = load i8, ptr %p; %l = call i64 @strlen(ptr %p) | %r = load i8, ptr %p
          PROVED;      i64; %r = call i64 @wcslen(ptr @wide); %r = add i64 0, 2
          REFUTED;     i64; %r = call i64 @wcslen(ptr @wide); %r = add i64 0, 1
          PROVED;      i1;  %l = call i64 @wcslen(ptr %p) | %r = icmp eq i64 %l, 0; %b = load i32, ptr %p | %r = icmp eq i32 %b, 0
          PROVED;      ptr; %r = call ptr @memchr(ptr @a, i32 poison, i64 0); %r = bitcast ptr poison to ptr
          PROVED;      ptr; %r = call ptr @strchr(ptr %p, i32 0); %l = call i64 @strlen(ptr %p) | %r = getelementptr inbounds i8, ptr %p, i64 %l
          PROVED;      ptr; %r = call ptr @strstr(ptr %p, ptr @a); %r = call ptr @strchr(ptr %p, i32 97)
          REFUTED;     ptr; %r = call ptr @strstr(ptr %p, ptr @a); %r = call ptr @strchr(ptr %p, i32 98)
          PROVED;      i32; %r = call i32 @strcmp(ptr @a, ptr @abc); %r = add i32 0, -7
          REFUTED;     i32; %r = call i32 @strcmp(ptr @a, ptr @abc); %r = add i32 0, 1
          REFUTED;     i32; %r = add i32 0, -1; %r = call i32 @strcmp(ptr @a, ptr @abc)
          PROVED;      i1;  %c = call i32 @memcmp(ptr %p, ptr @abc, i64 2) | %r = icmp eq i32 %c, 0; %w = load i16, ptr %p, align 1 | %r = icmp eq i16 %w, 25185
          PROVED;      i1;  %c = call i32 @strcmp(ptr dereferenceable(2) %p, ptr @a) | %r = icmp eq i32 %c, 0; %c = call i32 @memcmp(ptr %p, ptr @a, i64 2) | %r = icmp eq i32 %c, 0
          REFUTED;     i1;  %c = call i32 @strcmp(ptr %p, ptr @a) | %r = icmp eq i32 %c, 0; %c = call i32 @memcmp(ptr %p, ptr @a, i64 2) | %r = icmp eq i32 %c, 0
          PROVED;      ptr; %r = call ptr @strcpy(ptr %p, ptr @a); store i16 97, ptr %p, align 1 | %r = bitcast ptr %p to ptr
          REFUTED;     ptr; %r = call ptr @strncpy(ptr %p, ptr @a, i64 3); store i16 97, ptr %p, align 1 | %r = bitcast ptr %p to ptr
          PROVED;      ptr; %r = call ptr @__memset_chk(ptr %p, i32 7, i64 1, i64 1); store i8 7, ptr %p | %r = bitcast ptr %p to ptr
          REFUTED;     ptr; %r = call ptr @__memset_chk(ptr %p, i32 7, i64 1, i64 0); store i8 7, ptr %p | %r = bitcast ptr %p to ptr
          PROVED;      i32; %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 2, ptr @s, ptr @abc); store i16 97, ptr %p, align 1 | %r = add i32 0, 3
          REFUTED;     i32; %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 2, ptr @s, ptr @abc); store i16 97, ptr %p, align 1 | %r = add i32 0, 1
          PROVED;      i8;  call i32 (ptr, ...) @printf(ptr @line) | %r = add i8 0, 0; call i32 @puts(ptr @abc) | %r = add i8 0, 0
          REFUTED;     i8;  call i32 (ptr, ...) @printf(ptr @abc) | %r = add i8 0, 0; call i32 @puts(ptr @abc) | %r = add i8 0, 0
          PROVED;      i8;  call i32 @puts(ptr @a) | %r = add i8 0, 0; call i32 @putchar(i32 97) | call i32 @putchar(i32 10) | %r = add i8 0, 0
          UNSUPPORTED; i32; %r = call i32 (ptr, ...) @printf(ptr @line); %r = call i32 @puts(ptr @abc)
          PROVED;      i64; %r = call i64 @strtol(ptr @hex, ptr null, i32 0); %r = add i64 0, -31
          REFUTED;     i64; %r = call i64 @strtol(ptr @hex, ptr %p, i32 0); %r = add i64 0, -31
          UNSUPPORTED; i32; %r = call i32 @atoi(ptr @huge); %r = add i32 0, 0
          UNSUPPORTED; i32; %r = call i32 @htonl(i32 0); %r = add i32 0, 0
          REFUTED;     i8;  call i32 @htonl(i32 0) | %r = add i8 0, 0; call i32 @htonl(i32 0) | %r = add i8 0, 1
          REFUTED;     i8;  %r = call i8 @strrchr(ptr @a, i32 1); %r = add i8 0, 0
          PROVED;      i8;  %f = select i1 true, ptr @g, ptr @h | %r = call i8 %f(); %r = call i8 @g()
          UNSUPPORTED; i8;  %f = select i1 true, ptr @g, ptr @h | %r = call i8 %f(); %r = call i8 @h()
          PROVED;      i8;  %i = ptrtoint ptr %p to i64 | %q = inttoptr i64 %i to ptr | %r = load i8, ptr %q; %r = load i8, ptr %p
          REFUTED;     ptr; store i16 0, ptr %p | %r = getelementptr i8, ptr %p, i64 1; store i16 0, ptr %p | %r = getelementptr i8, ptr %p, i64 1 | call ptr @strcpy(ptr %p, ptr %p)
          REFUTED;     ptr; store i16 0, ptr %p | %r = getelementptr i8, ptr %p, i64 1; store i16 0, ptr %p | %r = getelementptr i8, ptr %p, i64 1 | call ptr @memcpy(ptr %p, ptr %p, i64 1)
          REFUTED;     ptr; store i16 0, ptr %p | %r = getelementptr i8, ptr %p, i64 1; store i16 0, ptr %p | %r = getelementptr i8, ptr %p, i64 1 | call ptr @strncpy(ptr %p, ptr %r, i64 2)
          REFUTED;     ptr; store i16 0, ptr %p | %r = getelementptr i8, ptr %p, i64 1; store i16 0, ptr %p | %r = getelementptr i8, ptr %p, i64 1 | call ptr @strncat(ptr %p, ptr %p, i64 1)
          REFUTED;     ptr; store i16 0, ptr %p | %r = getelementptr i8, ptr %p, i64 1; store i16 0, ptr %p | %r = getelementptr i8, ptr %p, i64 1 | call i64 @strlcpy(ptr %p, ptr %p, i64 1)
          PROVED;      ptr; store i16 0, ptr %p | %r = getelementptr i8, ptr %p, i64 1; store i16 0, ptr %p | %r = getelementptr i8, ptr %p, i64 1 | call ptr @strncpy(ptr %p, ptr %r, i64 1)
          PROVED;      i64; %r = call i64 @strlen(ptr @abc) memory(none); %r = add i64 0, 3
          REFUTED;     i64; %l = alloca i16 | store i16 97, ptr %l | %r = call i64 @strlen(ptr %l); %r = add i64 0, 2
          """)
  void decides(Verdict expected, String type, String source, String target) {
    Result result = VERIFIER.check(new Refinement(function(type, source), function(type, target)));
    assertEquals(expected, result.verdict(), result.reason());
    if (result.refutation().orElse(null) instanceof Mismatch found) {
      Refinement stored =
          new Refinement(reread(found.claim().source()), reread(found.claim().target()));
      assertTrue(new Mismatch(stored, found.witness()).reproduce().isPresent());
    }
  }

  private static IrFunction reread(IrFunction function) {
    return IrReader.function(IrPrinter.print(function));
  }

  private static IrFunction function(String type, String body) {
    return IrReader.function(
        "%sdefine %s @f(ptr %%p) {\n%s\nret %s %%r\n}"
            .formatted(CONTEXT, type, body.replace('|', '\n'), type));
  }
}
