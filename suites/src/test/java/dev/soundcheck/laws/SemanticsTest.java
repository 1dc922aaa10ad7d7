package dev.soundcheck.laws;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.jqwik.Covers;
import dev.soundcheck.jqwik.Ir;
import dev.soundcheck.jqwik.WithInputs;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.claim.Claims;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The semantics of Java and WebAssembly, against the arithmetic of the JVM that runs the test. */
class SemanticsTest {
  private static final String TRAP = "trap";
  private static final Map<String, IntBinaryOperator> INTS = new TreeMap<>();
  private static final Map<String, LongBinaryOperator> LONGS = new TreeMap<>();

  static {
    define("add", (a, b) -> a + b, (a, b) -> a + b);
    define("sub", (a, b) -> a - b, (a, b) -> a - b);
    define("mul", (a, b) -> a * b, (a, b) -> a * b);
    define("sdiv", (a, b) -> a / b, (a, b) -> a / b);
    define("srem", (a, b) -> a % b, (a, b) -> a % b);
    define("udiv", Integer::divideUnsigned, Long::divideUnsigned);
    define("urem", Integer::remainderUnsigned, Long::remainderUnsigned);
    define("shl", (a, b) -> a << b, (a, b) -> a << b);
    define("ashr", (a, b) -> a >> b, (a, b) -> a >> b);
    define("lshr", (a, b) -> a >>> b, (a, b) -> a >>> b);
    define("and", (a, b) -> a & b, (a, b) -> a & b);
    define("or", (a, b) -> a | b, (a, b) -> a | b);
    define("xor", (a, b) -> a ^ b, (a, b) -> a ^ b);
  }

  private static void define(String opcode, IntBinaryOperator ints, LongBinaryOperator longs) {
    INTS.put(opcode, ints);
    LONGS.put(opcode, longs);
  }

  private static String onTheJvm(String opcode, int width, long a, long b) {
    try {
      return String.valueOf(
          width == 32
              ? INTS.get(opcode).applyAsInt((int) a, (int) b)
              : LONGS.get(opcode).applyAsLong(a, b));
    } catch (ArithmeticException e) {
      return TRAP;
    }
  }

  private static String lowered(Semantics semantics, String opcode, int width, long a, long b) {
    String text = "define T @f(T %a, T %b) { %r = " + opcode + " T %a, %b ret T %r }";
    IrFunction function = semantics.lower(IrReader.function(text.replace("T", "i" + width)));
    Validator.requireValid(function);
    Type type = new Type.Int(width);
    Outcome outcome =
        Interpreter.run(
                function, Inputs.of(List.of(Constant.of(type, a), Constant.of(type, b))), 100)
            .outcome();
    return outcome instanceof Outcome.Returned returned
        ? returned.value().value().toString()
        : outcome instanceof Outcome.Stopped ? TRAP : outcome.toString();
  }

  private static void assertAsOnTheJvm(int width, long a, long b) {
    for (String opcode : INTS.keySet()) {
      String java = onTheJvm(opcode, width, a, b);
      String what = opcode + " i" + width + " " + a + ", " + b;
      assertEquals(java, lowered(Semantics.JAVA, opcode, width, a, b), what);
      boolean overflows = opcode.equals("sdiv") && a == -1L << (width - 1) && b == -1;
      assertEquals(overflows ? TRAP : java, lowered(Semantics.WASM, opcode, width, a, b), what);
    }
  }

  @Property(tries = 40, seed = "1")
  void randomOperandsGiveWhatTheJvmGives(
      @ForAll int a, @ForAll int b, @ForAll long c, @ForAll long d) {
    assertAsOnTheJvm(32, a, b);
    assertAsOnTheJvm(64, c, d);
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 64})
  void edgeOperandsGiveWhatTheJvmGives(int width) {
    long least = -1L << (width - 1);
    for (long a : new long[] {least, -1, 0, 5, ~least}) {
      for (long b : new long[] {least, -1, 0, 1, width - 1, width, width + 1}) {
        assertAsOnTheJvm(width, a, b);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "sdiv, 1, -1, -1, true",
    "srem, 1, -1, -1, false",
    "shl, 3, 1, 4, 2",
    "sdiv, 2, -2, -1, -2"
  })
  void otherWidthsFollowTheSameRules(String opcode, int width, long a, long b, String result) {
    assertEquals(result, lowered(Semantics.JAVA, opcode, width, a, b));
  }

  @Property(tries = 200, seed = "1")
  @Covers(
      value = {"division", "phi", "loop"},
      percent = 5)
  void noRunMeetsPoisonOrUndefinedBehaviour(
      @ForAll @Ir(semantics = Semantics.JAVA, flow = Ir.Flow.ANY) WithInputs run,
      @ForAll boolean wasm) {
    IrFunction function = (wasm ? Semantics.WASM : Semantics.JAVA).lower(run.function());
    Validator.requireValid(function);
    Outcome outcome =
        new Interpreter(
                function,
                run.inputs().arguments(),
                run.inputs().oracle(),
                (instruction, value, note) -> assertFalse(value.hasPoison() || value.hasUndef()))
            .run(300)
            .outcome();
    assertFalse(outcome instanceof Outcome.Undefined, outcome::toString);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          %n = and %y, width(%x)-1; %r = shl %x, %n    | %r = shl %x, %y  | REFUTED | PROVED      | PROVED
          %n = and %y, 31; %r = shl i32 %x, %n         | %r = shl %x, %y  | REFUTED | PROVED      | PROVED
          %n = and %y, 31; %r = shl %x, %n             | %r = shl %x, %y  | REFUTED | REFUTED     | REFUTED
          %r = shl %x, width(%x)                       | %r = 0           | PROVED  | REFUTED     | REFUTED
          %r = sdiv %x, -1                             | %r = sub 0, %x   | PROVED  | PROVED      | REFUTED
          %r = sub 0, %x                               | %r = sdiv %x, -1 | REFUTED | PROVED      | REFUTED
          %r = srem %x, -1                             | %r = 0           | PROVED  | PROVED      | PROVED
          %r = udiv 0, %x                              | %r = 0           | PROVED  | REFUTED     | REFUTED
          %d = udiv %x, %y; %r = and %d, 0             | %r = 0           | PROVED  | REFUTED     | REFUTED
          %r = shl %x, 1                               | %r = add %x, %x  | REFUTED | PROVED      | PROVED
          %a = add %x, 0; %r = sub %a, %x              | %a = %x; %r = 0  | PROVED  | PROVED      | PROVED
          Pre: isPowerOf2(%d); %d = udiv %x, %y; %r = and %d, 0 | %r = 0  | PROVED  | REFUTED     | REFUTED
          Pre: isPowerOf2(%d); %d = udiv %x, 0; %r = and %d, 0  | %r = 0  | PROVED  | REFUTED     | REFUTED
          %r = add nsw %x, 0                           | %r = %x          | PROVED  | UNSUPPORTED | UNSUPPORTED
          %r = and %x, undef                           | %r = 0           | PROVED  | UNSUPPORTED | UNSUPPORTED
          %r = fneg half %x                            | %r = fneg %x     | PROVED  | UNSUPPORTED | UNSUPPORTED
          """)
  void aRulesVerdictDependsOnTheSemantics(
      String source, String target, Verdict llvm, Verdict java, Verdict wasm) {
    String rule = (source + ";=>;" + target).replace(';', '\n');
    try (Verifier verifier = new Verifier()) {
      Verifier narrow = verifier.withOptions(Options.builder().widths(1, 6).build());
      assertEquals(llvm, narrow.check(Claims.rule(rule)).verdict());
      assertEquals(java, verifier.check(Claims.rule(rule, Semantics.JAVA)).verdict());
      assertEquals(wasm, verifier.check(Claims.rule(rule, Semantics.WASM)).verdict());
    }
  }

  @Test
  void aStoredRuleKeepsItsSemantics() {
    try (Verifier verifier = new Verifier()) {
      Claim claim = Claims.rule("%r = sdiv %x, -1\n=>\n%r = sub 0, %x", Semantics.WASM);
      String text = Entry.builder(verifier.check(claim).refutation().orElseThrow()).build().text();

      assertEquals(
          Optional.of("the target returns where the source traps"),
          Entry.read(SourceText.of(text, "entry")).refutation().reproduce());
      assertEquals(
          Optional.empty(),
          Entry.read(SourceText.of(text.replace("wasm", "java"), "entry"))
              .refutation()
              .reproduce());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          range(i8 0, 9) i8 | add i8 %x, 1                                   | a range on the result
          i8                | call i8 @llvm.ctpop.i8(i8 range(i8 0, 9) %x)   | a range on llvm.ctpop
          i8                | call range(i8 0, 3) i8 @llvm.ctpop.i8(i8 %x)   | a range on llvm.ctpop
          i8                | call i8 @llvm.ushl.sat.i8(i8 %x, i8 %x)        | llvm.ushl.sat
          i8                | add i8 %x, poison                              | poison
          """)
  void whatCouldMakePoisonIsRefused(String result, String operation, String obstacle) {
    IrFunction function =
        IrReader.function("define " + result + " @f(i8 %x) { %r = " + operation + " ret i8 %r }");
    assertEquals(
        obstacle + " has no meaning in the java semantics",
        assertThrows(IllegalArgumentException.class, () -> Semantics.JAVA.lower(function))
            .getMessage());
  }
}
