package dev.soundcheck.verify.internal.encode;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The encoder against the interpreter, on every integer opcode that computes a value and every flag
 * set.
 */
class OperationAgreementTest {
  private static final Set<Shape> OTHERS =
      EnumSet.of(
          Shape.FREEZE,
          Shape.PHI,
          Shape.CALL,
          Shape.ASSUME,
          Shape.TRAP,
          Shape.LOAD,
          Shape.STORE,
          Shape.ALLOCA,
          Shape.GEP,
          Shape.PTR_TO_INT,
          Shape.INT_TO_PTR,
          Shape.PTR_MASK,
          Shape.BRANCH,
          Shape.SWITCH,
          Shape.RETURN,
          Shape.UNREACHABLE,
          Shape.OPAQUE);

  static Stream<Opcode> computing() {
    return Arrays.stream(Opcode.values())
        .filter(opcode -> !OTHERS.contains(opcode.shape()) && !opcode.shape().isFloatingPoint());
  }

  @ParameterizedTest
  @MethodSource("computing")
  void agreeOnEveryNarrowInputAndOnWideEdges(Opcode opcode) {
    int compared = 0;
    for (int width : new int[] {1, 2, 3, 4, 8, 13, 16, 32, 63, 64, 65, 128}) {
      for (Instruction form : forms(opcode, width)) {
        for (int subset = 0; subset < 1 << opcode.legalFlags().size(); subset++) {
          int chosen = subset;
          List<Flag> legal = opcode.legalFlags();
          Set<Flag> flags =
              legal.stream()
                  .filter(flag -> (chosen >> legal.indexOf(flag) & 1) != 0)
                  .collect(Collectors.toSet());
          compared += compare(form.withFlags(flags), width % 2 == 1);
        }
      }
    }
    assertTrue(compared > 50, "only " + compared + " inputs");
  }

  private static List<Instruction> forms(Opcode opcode, int width) {
    Type t = new Type.Int(width);
    Type pair = new Type.Vector(2, width);
    Type struct = new Type.Struct(List.of(Type.I1, new Type.Struct(List.of(t, Type.I1))));
    Detail path = new Detail.Indices(List.of(1, 0));
    return switch (opcode.shape()) {
      case UNARY ->
          opcode == Opcode.BSWAP && width % 16 != 0
              ? List.of()
              : List.of(form(opcode, t, t), form(opcode, pair, pair));
      case BINARY ->
          width == 2
              ? List.of(form(opcode, t, t, t), form(opcode, pair, pair, pair))
              : List.of(form(opcode, t, t, t));
      case TERNARY -> List.of(form(opcode, t, t, t, t));
      case COMPARE ->
          Arrays.stream(Comparison.values()).map(form(opcode, Type.I1, t, t)::withDetail).toList();
      case THREE_WAY ->
          List.of(form(opcode, new Type.Int(2), t, t), form(opcode, new Type.Int(70), t, t));
      case WITH_OVERFLOW -> List.of(form(opcode, new Type.Struct(List.of(t, Type.I1)), t, t));
      case EXTEND ->
          List.of(
              form(opcode, new Type.Int(width + 1), t),
              form(opcode, new Type.Int(2 * width + 3), t));
      case TRUNCATE ->
          width == 1
              ? List.of()
              : List.of(form(opcode, Type.I1, t), form(opcode, new Type.Int(width - 1), t));
      case BITCAST ->
          List.of(
              form(opcode, new Type.Int(2 * width), pair),
              form(opcode, new Type.Vector(width, 2), pair),
              form(opcode, pair, new Type.Int(2 * width)));
      case REDUCE -> List.of(form(opcode, t, pair), form(opcode, t, new Type.Vector(3, width)));
      case SELECT ->
          width <= 2
              ? List.of(
                  form(opcode, pair, Type.I1, pair, pair),
                  form(opcode, pair, new Type.Vector(2, 1), pair, pair))
              : List.of(form(opcode, t, Type.I1, t, t));
      case EXTRACT_ELEMENT ->
          List.of(form(opcode, t, pair, t), form(opcode, t, new Type.Vector(3, width), Type.I1));
      case INSERT_ELEMENT -> List.of(form(opcode, pair, pair, t, new Type.Int(2)));
      case SHUFFLE ->
          List.of(
              form(opcode, new Type.Vector(4, width), pair, pair)
                  .withDetail(new Detail.Indices(List.of(3, -1, 0, 3))));
      case EXTRACT_VALUE -> List.of(form(opcode, t, struct).withDetail(path));
      case INSERT_VALUE -> List.of(form(opcode, struct, struct, t).withDetail(path));
      default -> throw new AssertionError(opcode);
    };
  }

  private static Instruction form(Opcode opcode, Type result, Type... operands) {
    Operand[] registers = new Operand[operands.length];
    Arrays.setAll(registers, i -> new Register("p" + i, operands[i]));
    return Instruction.of(opcode, "r", result, registers);
  }

  private static int compare(Instruction instruction, boolean bigEndian) {
    List<Parameter> parameters =
        instruction.operands().stream()
            .map(p -> Parameter.of(((Register) p).name(), p.type()))
            .toList();
    Block body =
        new Block(
            "entry",
            List.of(instruction, Instruction.of(Opcode.RET, "", Type.VOID, instruction.result())));
    IrFunction function =
        new IrFunction(
            Declaration.of("f", instruction.type(), parameters),
            List.of(body),
            bigEndian,
            List.of(),
            0);
    Validator.requireValid(function);
    Terms terms = new Terms();
    List<Argument> arguments =
        parameters.stream().map(p -> Argument.fresh(terms, p, true, Argument.Undef.NEVER)).toList();
    Encoder encoder = new Encoder(terms, new CutPoints(function), new Environment(terms));
    encoder.run(encoder.enter(arguments.stream().map(Argument::symbolic).toList()));
    Term undefined = encoder.summary().isUndefined();
    List<LaneTerms> lanes =
        arguments.stream().flatMap(argument -> argument.base().lanes().stream()).toList();
    List<List<BigInteger>> values =
        lanes.stream().map(lane -> values(lane.bits().width(), lanes.size())).toList();
    int count = values.stream().mapToInt(each -> each.size() + 1).reduce(1, Math::multiplyExact);
    for (int input = 0; input < count; input++) {
      Map<Term, BigInteger> assigned = new HashMap<>();
      for (int i = 0, rest = input; i < lanes.size(); rest /= values.get(i++).size() + 1) {
        int digit = rest % (values.get(i).size() + 1);
        assigned.put(
            digit == 0 ? lanes.get(i).poison() : lanes.get(i).bits(),
            digit == 0 ? BigInteger.ONE : values.get(i).get(digit - 1));
      }
      Model model = new Model(assigned);
      List<Constant> given = arguments.stream().map(argument -> argument.in(model)).toList();
      Outcome outcome = Interpreter.run(function, Inputs.of(given), 10).outcome();
      assertEquals(
          outcome instanceof Outcome.Returned returned ? returned.value().value() : null,
          model.holds(undefined)
              ? null
              : encoder.summary().result().orElseThrow().first().in(model),
          () -> instruction + " on " + given);
    }
    return count;
  }

  /** Returns every value of a narrow lane, and the edges of a wide one. */
  private static List<BigInteger> values(int width, int lanes) {
    if (width <= (lanes > 3 ? 2 : 4)) {
      return IntStream.range(0, 1 << width).mapToObj(BigInteger::valueOf).toList();
    }
    BigInteger sign = Bits.signBit(width);
    BigInteger root = BigInteger.ONE.shiftLeft(width / 2);
    List<BigInteger> edges =
        List.of(
            BigInteger.ONE,
            sign,
            Bits.mask(width),
            BigInteger.ZERO,
            BigInteger.valueOf(width - 1),
            BigInteger.valueOf(width),
            Bits.mask(width - 1),
            Bits.mask(width).divide(BigInteger.valueOf(7)),
            BigInteger.TWO,
            root,
            root.negate(),
            Bits.mask(width / 2),
            sign.add(BigInteger.ONE));
    return edges.stream()
        .map(edge -> Bits.wrap(edge, width))
        .distinct()
        .limit(lanes > 3 ? 3 : lanes == 3 ? 8 : edges.size())
        .toList();
  }
}
