package dev.soundcheck.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The transfer functions against the interpreter, on every choice of narrow operand sets. The suite
 * {@code ranges} asks only that an answer be sound, as "anything" is. This also bounds the surplus:
 * how many members, over all the answers, a smallest sound answer would not have.
 */
class TransferFunctionTest {
  /** The sets of one kind. In a mask, bit v stands for the member v. */
  private record Domain<D>(
      TransferFunction<D> transfer,
      IntFunction<Stream<D>> sets,
      BiPredicate<D, BigInteger> contains) {
    Map<D, Integer> masks(int width) {
      Map<D, Integer> masks = new LinkedHashMap<>();
      sets.apply(width)
          .forEach(
              set ->
                  masks.put(
                      set,
                      IntStream.range(0, 1 << width)
                          .filter(v -> contains.test(set, BigInteger.valueOf(v)))
                          .map(v -> 1 << v)
                          .sum()));
      return masks;
    }
  }

  private static final Domain<Range> RANGES =
      new Domain<>(TransferFunction.ranges(), NarrowSets::ranges, Range::contains);
  private static final Domain<KnownBits> BITS =
      new Domain<>(TransferFunction.knownBits(), NarrowSets::knownBits, KnownBits::contains);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          add i3 %a, %b                                          | 0    | 0
          add nuw i3 %a, %b                                      | 0    | 0
          add nsw i3 %a, %b                                      | 0    | 144
          sub i3 %a, %b                                          | 0    | 0
          sub nuw nsw i3 %a, %b                                  | 79   | 336
          mul i3 %a, %b                                          | 1233 | 208
          mul nsw i3 %a, %b                                      | 1420 | 172
          udiv exact i3 %a, %b                                   | 1256 | 1182
          sdiv i3 %a, %b                                         | 158  | 732
          urem i3 %a, %b                                         | 896  | 718
          srem i3 %a, %b                                         | 528  | 488
          shl i3 %a, %b                                          | 2349 | 0
          shl nuw i3 %a, %b                                      | 1483 | 97
          lshr exact i3 %a, %b                                   | 1452 | 0
          ashr i3 %a, %b                                         | 200  | 0
          and i3 %a, %b                                          | 274  | 0
          or i3 %a, %b                                           | 52   | 0
          or disjoint i3 %a, %b                                  | 194  | 0
          xor i3 %a, %b                                          | 1394 | 0
          icmp eq i2 %a, %b                                      | 0    | 0
          icmp ne i2 %a, %b                                      | 0    | 0
          icmp ult i2 %a, %b                                     | 0    | 0
          icmp samesign sge i2 %a, %b                            | 0    | 11
          trunc i4 %a to i2                                      | 0    | 0
          trunc nuw i4 %a to i2                                  | 0    | 0
          trunc nsw i4 %a to i2                                  | 0    | 0
          zext i2 %a to i4                                       | 0    | 0
          zext nneg i2 %a to i4                                  | 0    | 0
          sext i2 %a to i4                                       | 0    | 0
          select i1 %a, i2 %b, i2 %c                             | 112  | 64
          call i2 @llvm.smin(i2 %a, i2 %b)                       | 0    | 8
          call i2 @llvm.smax(i2 %a, i2 %b)                       | 0    | 8
          call i2 @llvm.umin(i2 %a, i2 %b)                       | 0    | 8
          call i2 @llvm.umax(i2 %a, i2 %b)                       | 0    | 8
          call i4 @llvm.abs(i4 %a, i1 false)                     | 0    | 103
          call i4 @llvm.abs(i4 %a, i1 true)                      | 0    | 16
          call i4 @llvm.ctpop(i4 %a)                             | 0    | 12
          call i4 @llvm.ctlz(i4 %a, i1 true)                     | 0    | 21
          call i4 @llvm.cttz(i4 %a, i1 false)                    | 0    | 109
          call i4 @llvm.cttz(i4 %a, i1 true)                     | 0    | 100
          call i4 @llvm.bitreverse(i4 %a)                        | 534  | 0
          call i2 @llvm.fshl(i2 %a, i2 %b, i2 %c)                | 766  | 0
          call i2 @llvm.fshr(i2 %a, i2 %b, i2 %c)                | 784  | 0
          call i2 @llvm.uadd.sat(i2 %a, i2 %b)                   | 0    | 16
          call i2 @llvm.sadd.sat(i2 %a, i2 %b)                   | 0    | 32
          call i2 @llvm.usub.sat(i2 %a, i2 %b)                   | 0    | 16
          call i2 @llvm.ssub.sat(i2 %a, i2 %b)                   | 0    | 32
          call i2 @llvm.ushl.sat(i2 %a, i2 %b)                   | 9    | 18
          call i2 @llvm.sshl.sat(i2 %a, i2 %b)                   | 6    | 17
          call {i2, i1} @llvm.uadd.with.overflow(i2 %a, i2 %b)   | 0    | 0
          call {i2, i1} @llvm.sadd.with.overflow(i2 %a, i2 %b)   | 0    | 6
          call {i2, i1} @llvm.ssub.with.overflow(i2 %a, i2 %b)   | 0    | 6
          call {i2, i1} @llvm.smul.with.overflow(i2 %a, i2 %b)   | 0    | 3
          call i3 @llvm.ucmp(i2 %a, i2 %b)                       | 0    | 24
          call i3 @llvm.scmp(i2 %a, i2 %b)                       | 0    | 64
          call i2 @llvm.expect(i2 %a, i2 %b)                     | 28   | 16
          """)
  void everyAnswerIsSoundAndFewAreLoose(String operation, int ofRanges, int ofBits) {
    IrFunction function = function(operation);
    List<Integer> results = new ArrayList<>();
    run(function, List.of(), results);
    Instruction instruction = function.instructions().get(0);
    assertEquals(
        List.of(ofRanges, ofBits),
        List.of(surplus(RANGES, instruction, results), surplus(BITS, instruction, results)),
        operation);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          call i16 @llvm.bswap(i16 %a)           | 1?00000000000?01     | 00000?011?000000
          call i6 @llvm.fshl(i6 %a, i6 %b, i6 %c) | 000001 000000 001000 | 000100
          call i6 @llvm.fshl(i6 %a, i6 %b, i6 %c) | 000001 000000 ?????1 | ?0?0?0
          freeze i4 %a                           | 0000                 | ????
          """)
  void knowsBitsAtOtherWidths(String operation, String operands, String expected) {
    List<KnownBits> bits = Stream.of(operands.split(" ", -1)).map(NarrowSets::knownBits).toList();
    assertEquals(
        expected,
        BITS.transfer().apply(function(operation).instructions().get(0), bits).toString());
  }

  @Test
  void aSumNeverOverflowsOnlyIfItsGreatestFits() {
    Range upTo100 = Range.between(8, 0, 100);
    assertTrue(RangeArithmetic.neverOverflows(Opcode.ADD, true, upTo100, Range.of(8, 27)));
    assertFalse(RangeArithmetic.neverOverflows(Opcode.ADD, true, upTo100, Range.of(8, 28)));
  }

  @ParameterizedTest
  @CsvSource({"256, false, true", "257, false, false", "257, true, true"})
  void aVeryWideShiftIsTriedOnlyAtAKnownAmount(int width, boolean exact, boolean known) {
    Type type = new Type.Int(width);
    KnownBits zero = KnownBits.of(width, BigInteger.ZERO);
    KnownBits amount = exact ? zero : KnownBits.unknown(width);
    KnownBits expected = known ? zero : KnownBits.unknown(width);
    assertEquals(
        expected, BitTransfer.apply(Instruction.of(Opcode.SHL, "r", type), List.of(zero, amount)));
    assertEquals(
        expected,
        BitTransfer.apply(Instruction.of(Opcode.FSHL, "r", type), List.of(zero, zero, amount)));
  }

  /** Returns a function of the registers that the operation reads, whose types it shows. */
  private static IrFunction function(String operation) {
    List<String> parameters = new ArrayList<>();
    String type = "";
    for (String word : operation.split("[ ,()]+", -1)) {
      if (word.startsWith("%")) {
        parameters.add(type + " " + word);
      }
      type = word.matches("i\\d+") ? word : type;
    }
    return IrReader.function(
        "define void @f("
            + String.join(", ", parameters)
            + ") {\n%r = "
            + operation
            + "\nret void\n}");
  }

  /**
   * Adds the mask of the last lane's result for all further arguments, the last changing fastest.
   */
  private static void run(IrFunction function, List<Constant> given, List<Integer> results) {
    if (given.size() == function.parameters().size()) {
      Interpreter interpreter =
          new Interpreter(function, given, Inputs.of(given).oracle(), Tracer.NONE);
      interpreter.step();
      List<Lane> lanes = interpreter.value("r").map(Constant::lanes).orElse(List.of(Lane.POISON));
      results.add(
          lanes.get(lanes.size() - 1) instanceof Lane.Bits bits
              ? 1 << bits.unsigned().intValue()
              : 0);
      return;
    }
    Type type = function.parameters().get(given.size()).type();
    for (int value = 0; value < 1 << type.width(); value++) {
      run(
          function,
          Stream.concat(given.stream(), Stream.of(Constant.of(type, value))).toList(),
          results);
    }
  }

  private static <D> int surplus(Domain<D> domain, Instruction instruction, List<Integer> results) {
    Map<D, Integer> answers = domain.masks(RangeTransfer.resultWidth(instruction));
    Map<List<D>, int[]> cases =
        Map.of(List.of(), results.stream().mapToInt(mask -> mask).toArray());
    for (Operand operand : instruction.operands()) {
      cases = choose(cases, domain.masks(operand.type().width()), operand.type().width());
    }
    Map<Integer, Integer> least = new HashMap<>();
    int surplus = 0;
    for (Map.Entry<List<D>, int[]> each : cases.entrySet()) {
      int wanted = each.getValue()[0];
      int answer = answers.get(domain.transfer().apply(instruction, each.getKey()));
      assertEquals(0, wanted & ~answer, () -> instruction + " on " + each.getKey());
      surplus +=
          Integer.bitCount(answer)
              - least.computeIfAbsent(
                  wanted,
                  unused ->
                      answers.values().stream()
                          .filter(mask -> (wanted & ~mask) == 0)
                          .mapToInt(Integer::bitCount)
                          .min()
                          .orElseThrow());
    }
    return surplus;
  }

  /**
   * Gives each case every set for its next operand, and merges the results of that set's members.
   */
  private static <D> Map<List<D>, int[]> choose(
      Map<List<D>, int[]> cases, Map<D, Integer> sets, int width) {
    Map<List<D>, int[]> longer = new LinkedHashMap<>();
    cases.forEach(
        (chosen, results) ->
            sets.forEach(
                (set, members) -> {
                  int[] merged = new int[results.length >> width];
                  for (int i = 0; i < results.length; i++) {
                    merged[i % merged.length] |= (members >> (i / merged.length) & 1) * results[i];
                  }
                  List<D> operands = new ArrayList<>(chosen);
                  operands.add(set);
                  longer.put(operands, merged);
                }));
    return longer;
  }
}
