package dev.soundcheck.jqwik;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.generators.Ranges;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.jqwik.Ir.Flow;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.region.Node;
import dev.soundcheck.region.RegionGraph;
import dev.soundcheck.semantics.Semantics;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;

/** What jqwik makes for each type of parameter, and where a failure shrinks to. */
@PropertyDefaults(tries = 200)
class ParametersTest {
  private final Set<Object> seen = new HashSet<>();

  @Retention(RetentionPolicy.RUNTIME)
  @Ir(semantics = Semantics.JAVA)
  @interface Jvm {}

  private static boolean has(IrFunction function, Opcode opcode) {
    Validator.requireValid(function);
    return function.instructions().stream().anyMatch(each -> each.opcode() == opcode);
  }

  @Property(seed = "1", edgeCases = EdgeCasesMode.NONE)
  @Fails(sample = "define i1 @f\\(\\) \\{ \\w+: %v0 = mul i1 false, false ret i1 %v0 }")
  boolean noFunctionHoldsAMul(@ForAll IrFunction function) {
    return !has(function, Opcode.MUL);
  }

  @Property(seed = "2", edgeCases = EdgeCasesMode.NONE)
  @Fails(sample = "define i[1-4] @f\\(\\) \\{ \\w+: %v0 = mul i[1-4] \\S+ \\S+ ret \\S+ %v0 }")
  boolean norDoesOneOfAnyFlow(@ForAll @Ir(flow = Flow.ANY, minSize = 6) IrFunction function) {
    return !has(function, Opcode.MUL);
  }

  @Property(seed = "1", edgeCases = EdgeCasesMode.NONE)
  @Fails(sample = "define i32 @f\\(\\) \\{ \\w+: %v0 = mul i32 0, 0 ret i32 %v0 }")
  boolean shrinkingKeepsToTheWidths(@ForAll @Jvm IrFunction function) {
    assertEquals(Optional.empty(), Semantics.JAVA.obstacle(function));
    return !has(function, Opcode.MUL);
  }

  @Property(seed = "1")
  @Fails(sample = ".* (\\w+): br label %\\1 }")
  boolean aLoopStaysALoop(@ForAll @Ir(flow = Flow.PHI_CYCLES) IrFunction function) {
    return !new ControlFlow(function).hasCycle();
  }

  @Property(seed = "1")
  void theAnnotationIsObeyed(
      @ForAll
          @Ir(
              widths = 7,
              opcodes = Opcode.SUB,
              minSize = 2,
              maxSize = 2,
              flow = Flow.STRAIGHT_LINE,
              vectors = false,
              undefined = false)
          IrFunction function) {
    assertTrue(
        IrPrinter.print(function)
            .matches(
                "(?s)[^\n]*\n[^\n]*\n(  %\\w+ = sub[ nusw]* i7 [-%\\w]+, [-%\\w]+\n){2}  ret.*"));
    assertFalse(IrPrinter.print(function).matches("(?s).*(poison| undef).*"));
  }

  @Property(seed = "1", edgeCases = EdgeCasesMode.NONE)
  @Fails(sample = ".* = fadd (half|bfloat) 0x.0000, 0x.0000 .*")
  boolean floatsShrinkToSixteenBits(
      @ForAll @Ir(floats = true, opcodes = Opcode.FADD) IrFunction function) {
    return !has(function, Opcode.FADD);
  }

  @Property(seed = "1", edgeCases = EdgeCasesMode.NONE)
  @Fails(sample = ".* entry: store i1 false, ptr null, align 1 ret i1 false }")
  boolean memoryShrinksToOneStore(@ForAll @Ir(memory = true) IrFunction function) {
    return !has(function, Opcode.STORE);
  }

  @Property(seed = "1")
  @Fails(sample = ".* %r = mul i4 \\S+ [24] ret i4 %r }")
  boolean anInstanceStaysAnInstance(
      @ForAll
          @Ir(
              widths = {4, 32},
              instanceOf = "Pre: isPowerOf2(C) && C > 1\n%r = mul %x, C\n=>\n%r = shl %x, log2(C)")
          IrFunction function) {
    return !has(function, Opcode.MUL);
  }

  @Property(seed = "1")
  @Fails(sample = "\\[0,1000\\) \\| 0+1 \\| 300")
  boolean setsAndConstantsShrink(
      @ForAll Range range, @ForAll KnownBits bits, @ForAll Constant constant) {
    return range.size().compareTo(BigInteger.valueOf(1000)) < 0
        || bits.ones().signum() == 0
        || bits.zeros().testBit(0)
        || ((Lane.Bits) constant.lanes().get(0)).signed(32).intValue() < 300;
  }

  @Property(seed = "1")
  @Fails(sample = "77 in \\[77,78\\)")
  boolean aMemberShrinksWithItsRange(@ForAll WithMember<Range> pair) {
    assertTrue(pair.set().contains(pair.member()));
    return pair.member().intValue() < 77;
  }

  @Property(seed = "1")
  @Fails(sample = "4 in 00000100")
  boolean aMemberShrinksWithItsBits(@ForAll @Ir(widths = 8) WithMember<KnownBits> pair) {
    assertTrue(pair.set().contains(pair.member()));
    return !pair.member().testBit(2);
  }

  @Property(seed = "1")
  @Fails(sample = "define i8 @f\\([^)]*\\) \\{ \\w+: %v0 = udiv i8 \\S+ \\S+ ret i8 %v0 } on .*")
  boolean inputsShrinkWithTheirFunction(
      @ForAll
          @Ir(
              widths = 8,
              opcodes = {Opcode.UDIV, Opcode.ADD},
              minSize = 4,
              vectors = false,
              undefined = false,
              flow = Flow.STRAIGHT_LINE)
          WithInputs run) {
    return !(Interpreter.run(run.function(), run.inputs(), 100).outcome()
            instanceof Outcome.Undefined ub
        && ub.reason().contains("zero"));
  }

  @Property(seed = "1", edgeCases = EdgeCasesMode.NONE)
  @Fails(sample = "region r1 from b2 to b2 block b2 in r1")
  boolean regionGraphsShrink(@ForAll @Ir(maxSize = 20) RegionGraph graph) {
    return graph.nodes().stream().noneMatch(Node::isRegion);
  }

  @Provide
  Arbitrary<List<Integer>> ownGenerator() {
    Generator<List<Integer>> evens =
        random -> {
          List<Integer> list = new ArrayList<>();
          while (random.nextInt(5) > 0) {
            list.add(2 * random.nextInt(500));
          }
          return list;
        };
    return evens.arbitrary();
  }

  @Property(seed = "1")
  @Fails(sample = "\\[602]")
  boolean aUsersGeneratorShrinksWithinWhatItMakes(@ForAll("ownGenerator") List<Integer> list) {
    return list.stream().allMatch(number -> number < 601);
  }

  /** Each of these fails only once it has seen its whole domain, and with no repeat. */
  private boolean hasSeenFewerThan(int count, Object value) {
    assertTrue(seen.add(value), "a repeat");
    assertTrue(seen.size() < count, "seen all");
    return true;
  }

  @Property
  @Fails(saying = "seen all")
  boolean narrowRangesAreExhausted(@ForAll @Ir(widths = 3) Range range) {
    return hasSeenFewerThan(8 * 7 + 1, range);
  }

  @Property
  @Fails(saying = "seen all")
  boolean narrowMembersAreExhausted(@ForAll @Ir(widths = 3) WithMember<KnownBits> pair) {
    return hasSeenFewerThan(4 * 4 * 4, pair);
  }

  @Property
  @Fails(saying = "seen all")
  boolean smallGraphsAreExhausted(
      @ForAll @Ir(flow = Flow.ENUMERATED, maxSize = 2) RegionGraph graph) {
    return hasSeenFewerThan(19, graph);
  }

  /** Of %a, %b, 0 and 1: a^a, a^b, a^0 and a^1. */
  @Property
  @Fails(saying = "seen all")
  boolean smallFunctionsAreExhausted(
      @ForAll
          @Ir(
              flow = Flow.ENUMERATED,
              widths = 1,
              opcodes = Opcode.XOR,
              maxSize = 1,
              undefined = false)
          IrFunction function) {
    return hasSeenFewerThan(4, IrPrinter.print(function));
  }

  @Example
  void edgeCasesAreOffered() {
    assertTrue(
        edges(Ranges.ranges(64))
            .containsAll(List.of(Range.full(64), Range.of(64, Long.MIN_VALUE))));
    assertTrue(edges(Ranges.knownBits(64)).contains(KnownBits.unknown(64)));
    assertTrue(
        edges(Functions.acyclic(Profile.everything()).map(f -> f.instructions().get(0).toString()))
            .contains("%v0 = sdiv exact i128 %a0, -1"));
  }

  private static <T> List<T> edges(Generator<T> generator) {
    return generator.arbitrary().edgeCases().suppliers().stream()
        .map(edge -> edge.get().value())
        .toList();
  }
}
