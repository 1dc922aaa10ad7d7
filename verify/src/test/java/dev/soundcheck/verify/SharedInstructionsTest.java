package dev.soundcheck.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Unmodelled instructions allow a proof where both sides run them alike. In «a/b», a becomes b. */
class SharedInstructionsTest {
  private static final Verifier VERIFIER = new Verifier();

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      true; ; %v = atomicrmw add ptr %p, i8 %x seq_cst|%r = «add i8 %x, 0/or i8 %x, 0»|ret i8 %r
      false; ; %v = atomicrmw «add/sub» ptr %p, i8 %x seq_cst|ret i8 %v
      false; ; %y = add i8 %x, «1/2»|%v = atomicrmw add ptr %p, i8 %y seq_cst|ret i8 0
      true; ; %v = load atomic i8, ptr %p acquire, align 1|%r = «sub i8 %v, 1/add i8 %v, -1»|ret i8 %r
      false; ; %v = load atomic i8, ptr %p «acquire/monotonic», align 1|ret i8 %v
      false; ; %a = alloca i8|%v = load atomic i8, ptr %a unordered, align 1|%r = «mul i8 %v, 2/add i8 %v, %v»|ret i8 %r
      false; ; «store i8 1, ptr %p|fence release/fence release|store i8 1, ptr %p»|ret i8 0
      false; ; store i8 1, ptr %p|fence acquire|%v = load i8, ptr %p|ret i8 «%v/1»
      false; ; fence acquire|«fence acquire/»|ret i8 0
      false; ; %a = alloca i8|store i8 «1/2», ptr %a|%v = cmpxchg ptr %a, i8 1, i8 0 seq_cst seq_cst|%r = extractvalue {i8, i1} %v, 0|ret i8 %r
      false; ; store atomic i8 undef, ptr %p unordered, align 1|%v = load i8, ptr %p|%r = «mul i8 %v, 2/add i8 %v, %v»|ret i8 %r
      false; ; %o = atomicrmw xchg ptr %p, i8 %x seq_cst|%v = load i8, ptr %p|%r = «mul i8 %v, 2/add i8 %v, %v»|ret i8 %r
      true; ; %v = cmpxchg ptr %p, i8 1, i8 0 seq_cst seq_cst|%r = extractvalue {i8, i1} %v, 0|ret i8 %r
      false; !0 = !{!1, !1, i64 0}|!1 = !{!"int", !2}|!2 = !{!"root"}; store atomic i8 1, ptr %p unordered, align 1«/, !tbaa !0»|ret i8 0
      false; !0 = !{!1}|!1 = distinct !{!1, !2}|!2 = distinct !{!2}; store atomic i8 1, ptr %p unordered, align 1«/, !noalias !0»|ret i8 0
      true; ; %v = va_arg ptr %p, i8|%r = «xor i8 %v, -1/sub i8 -1, %v»|ret i8 %r
      true; attributes #«0/1» = { nounwind }; %v = call i8 asm "nop", "=r,r"(i8 %x) #«0/1»|ret i8 %v
      false; attributes #0 = { nounwind «/memory(none)» }; %v = call i8 asm "nop", "=r,r"(i8 %x) #0|ret i8 %v
      false; attributes #0 = { convergent }; call void asm "bar", ""() #0|ret i8 0
      false; %t = type { «i8/i16» }; call void asm "", "=*m"(ptr elementtype(%t) %p)|ret i8 0
      false; @c = constant i8 «1/2»; %v = load atomic i8, ptr @c unordered, align 1|ret i8 %v
      true; declare i8 @llvm.novel(i8); %v = call i8 @llvm.novel(i8 %x)|ret i8 %v
      false; declare ptr @llvm.frameaddress.p0(i32); %v = call ptr @llvm.frameaddress.p0(i32 0)|ret i8 0
      false; declare i8 @llvm.novel(i8)|!0 = distinct !{!0, !1}|!1 = !{!"llvm.loop.mustprogress"}; br label %l|l:|%v = call i8 @llvm.novel(i8 %x)|br label %l«/, !llvm.loop !0»
      """)
  void inOneBody(boolean proved, @Nullable String rest, String body) {
    check(proved, Objects.toString(rest, "") + "|define i8 @f(ptr %p, i8 %x) {|" + body + "|}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      true; @one; ; «shl i8 %v, 1/mul i8 %v, 2»; resume i8 %e
      false; «@one/@two»; ; add i8 %v, 0; resume i8 %e
      false; @one; «/nounwind»; add i8 %v, 0; resume i8 %e
      false; @one; returns_twice; add i8 %v, 0; resume i8 %e
      false; @one; ; add i8 %v, 0; ret i8 «1/2»
      false; @one; ; add i8 %v, 0; «resume i8 %e/unreachable»
      """)
  void aroundAnInvoke(
      boolean proved, String personality, @Nullable String callee, String result, String handler) {
    check(
        proved,
        "declare i32 @one(...)|declare i32 @two(...)|declare i8 @g() "
            + Objects.toString(callee, "")
            + ("|define i8 @f() personality ptr " + personality + " {")
            + ("|%v = invoke i8 @g() to label %ok unwind label %bad|ok:|%r = "
                + result
                + "|ret i8 %r")
            + ("|bad:|%e = landingpad i8 cleanup|" + handler + "|}"));
  }

  private static void check(boolean proved, String both) {
    Result result = VERIFIER.check(new Refinement(side(both, "$1"), side(both, "$2")));
    assertEquals(
        proved ? Verdict.PROVED : Verdict.UNSUPPORTED, result.verdict(), result.toString());
  }

  private static IrFunction side(String both, String group) {
    return IrReader.function(both.replaceAll("«(.*?)/(.*?)»", group).replace('|', '\n'));
  }
}
