package dev.soundcheck.verify.internal.encode;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Oracle;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.ir.internal.DenormalMode;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.FloatSort;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The encoder against the interpreter, on every floating-point opcode: the same result, from the
 * same choices, asked for in the same order.
 */
class FloatAgreementTest {
  private static final Type TINY = new Type.Floating(3, 3);
  private static final Type WIDER = new Type.Floating(4, 5);

  private final Random random = new Random(1);

  static Stream<Opcode> opcodes() {
    return Arrays.stream(Opcode.values())
        .filter(o -> o.shape().isFloatingPoint() || o == Opcode.SELECT);
  }

  /** A shipped suite covers the other opcodes on every input. */
  static Stream<Opcode> libraryOpcodes() {
    return opcodes().filter(opcode -> opcode.compareTo(Opcode.SIN) >= 0);
  }

  @ParameterizedTest
  @MethodSource("libraryOpcodes")
  void agreeOnEveryInputOfATinyFormat(Opcode opcode) {
    for (Instruction form : forms(opcode, TINY)) {
      compare(function(form, "ieee"), false, 64);
    }
  }

  @ParameterizedTest
  @MethodSource("opcodes")
  void agreeUnderFlagsAndDenormalModesAndWithUndefLanes(Opcode opcode) {
    List<Type> types =
        List.of(TINY, Type.vector(2, TINY), Type.Floating.FLOAT, Type.Floating.FP128);
    List<Flag> flags = List.of(Flag.NSZ, Flag.NSZ, Flag.NNAN, Flag.NINF);
    List<String> modes =
        List.of("ieee", "preserve-sign,ieee", "ieee,positive-zero", "positive-zero,preserve-sign");
    for (int i = 0; i < 16; i++) {
      List<Instruction> forms = forms(opcode, types.get(i % 4));
      Instruction form = forms.get(random.nextInt(forms.size()));
      Set<Flag> chosen =
          form.acceptsFastMath() ? Set.of(flags.get(i / 4)) : Set.copyOf(opcode.legalFlags());
      // The math library is slow to evaluate, and is not modelled where denormals are flushed.
      boolean library = MathCalls.isUninterpreted(form);
      compare(
          function(form.withFlags(chosen), modes.get(library ? 0 : random.nextInt(4))),
          i % 3 == 1,
          library ? 4 : i % 4 == 3 ? 8 : 60);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        define half @f(half %x, half nofpclass(nsub pinf qnan) %y) {
          %a = fmul nsz half %x, %y
          %n = fneg half %a
          %b = fadd half %n, %a
          %c = call half @llvm.copysign.f16(half %y, half %b)
          %d = fdiv half %c, %a
          %e = call half @llvm.minnum.f16(half %d, half %n)
          ret half %e
        }""",
        """
        define i1 @f(<2 x half> %v, half %y) {
          %w = insertelement <2 x half> %v, half %y, i32 0
          %a = fsub nsz <2 x half> %w, zeroinitializer
          %i = bitcast <2 x half> %a to <2 x i16>
          %l = extractelement <2 x i16> %i, i32 0
          %e = extractelement <2 x half> %a, i32 0
          %s = bitcast half %e to i16
          %r = icmp eq i16 %l, %s
          ret i1 %r
        }""",
        """
        define nofpclass(snan nzero) half @f(i1 noundef %c, half %x, half %y) {
        entry:
          br i1 %c, label %then, label %join
        then:
          %w = fpext half %x to float
          %n = fptrunc float %w to half
          br label %join
        join:
          %p = phi ninf nsz half [ %n, %then ], [ %y, %entry ]
          %r = fadd half %p, %p
          ret half %r
        }""",
        """
        declare float @logbf(float)
        declare float @fmaxf(float, float)
        declare float @fdimf(float, float)
        declare float @ldexpf(float, i32)
        declare i32 @lroundf(float)
        define float @f(float %x, float %y) {
          %a = call float @logbf(float %x)
          %n = call i32 @lroundf(float %y)
          %b = call float @ldexpf(float %y, i32 %n)
          %c = call nsz float @fdimf(float %a, float %b)
          %r = call float @fmaxf(float %c, float %a)
          ret float %r
        }"""
      })
  void agreeWhereChoicesFlowOn(String text) {
    compare(IrReader.function(text), false, 1000);
    compare(IrReader.function(text), true, 1000);
  }

  private List<Instruction> forms(Opcode opcode, Type type) {
    Type scalar = Type.scalarOf(type);
    Type other = Type.like(type, scalar.equals(TINY) ? WIDER : Type.Floating.HALF);
    Type integers = Type.like(type, scalar.equals(TINY) ? 3 : 40);
    Type truth = Type.like(type, 1);
    return switch (opcode.shape()) {
      case FLOAT_UNARY -> List.of(form(opcode, type, type));
      case FLOAT_BINARY -> List.of(form(opcode, type, type, type));
      case FLOAT_TERNARY -> List.of(form(opcode, type, type, type, type));
      case SELECT -> List.of(form(opcode, type, truth, type, type));
      case FLOAT_COMPARE ->
          Arrays.stream(FloatComparison.values())
              .map(form(opcode, truth, type, type)::withDetail)
              .toList();
      case FLOAT_CLASS ->
          IntStream.range(0, 14)
              .map(i -> i < 10 ? 1 << i : random.nextInt(1024))
              .mapToObj(
                  mask ->
                      Instruction.of(
                          opcode,
                          "r",
                          truth,
                          new Register("p0", type),
                          Constant.of(new Type.Int(32), mask)))
              .toList();
      case FLOAT_CAST ->
          List.of(
              (opcode == Opcode.FPEXT) == scalar.equals(TINY)
                  ? form(opcode, other, type)
                  : form(opcode, type, other));
      case FLOAT_TO_INT -> List.of(form(opcode, integers, type), form(opcode, truth, type));
      case INT_TO_FLOAT ->
          List.of(form(opcode, type, integers), form(opcode, type, Type.like(type, 8)));
      case FLOAT_SCALE ->
          List.of(form(opcode, type, type, Type.like(opcode == Opcode.POWI ? scalar : type, 6)));
      case FLOAT_SPLIT ->
          List.of(
              form(
                  opcode,
                  new Type.Struct(List.of(type, opcode == Opcode.FREXP ? integers : type)),
                  type));
      case FLOAT_REDUCE ->
          List.of(
              form(opcode, scalar, Type.vector(1, scalar)),
              form(opcode, scalar, Type.vector(3, scalar)));
      case FLOAT_FOLD -> List.of(form(opcode, scalar, scalar, Type.vector(2, scalar)));
      default -> throw new AssertionError(opcode);
    };
  }

  private static Instruction form(Opcode opcode, Type result, Type... operands) {
    Operand[] registers = new Operand[operands.length];
    Arrays.setAll(registers, i -> new Register("p" + i, operands[i]));
    return Instruction.of(opcode, "r", result, registers);
  }

  private static IrFunction function(Instruction instruction, String mode) {
    List<Parameter> parameters =
        instruction.operands().stream()
            .filter(Register.class::isInstance)
            .map(p -> Parameter.of(((Register) p).name(), p.type()))
            .toList();
    FunctionAttributes attributes =
        new FunctionAttributes(Set.of(), List.of(), Map.of(DenormalMode.ATTRIBUTE, mode));
    Instruction ret = Instruction.of(Opcode.RET, "", Type.VOID, instruction.result());
    return new IrFunction(
        Declaration.of("f", instruction.type(), parameters).withAttributes(attributes),
        List.of(new Block("entry", List.of(instruction, ret))));
  }

  /**
   * Tries every value of the arguments' bits if there are at most {@code most}, and else a sample.
   */
  private void compare(IrFunction function, boolean undef, int most) {
    Validator.requireValid(function);
    Terms terms = new Terms();
    List<Argument> arguments = new ArrayList<>();
    for (Parameter parameter : function.parameters()) {
      boolean open = undef && !parameter.attributes().noundef();
      arguments.add(
          Argument.fresh(
              terms, parameter, open, open ? Argument.Undef.WHOLLY : Argument.Undef.NEVER));
    }
    Encoder encoder = new Encoder(terms, new CutPoints(function), new Environment(terms));
    encoder.run(encoder.enter(arguments.stream().map(Argument::symbolic).toList()));
    FunctionSummary summary = encoder.summary();
    ValueTerms result = summary.result().orElseThrow().first();
    List<Term> roots = new ArrayList<>(result.terms());
    summary.choices().forEach(choice -> roots.addAll(List.of(choice.variable(), choice.guard())));
    List<Term> bits =
        arguments.stream().flatMap(a -> a.base().lanes().stream()).map(LaneTerms::bits).toList();
    int total = bits.stream().mapToInt(Term::width).sum();
    boolean all = !undef && total < 20 && 1 << total <= most;
    List<Term> variables = Dag.variables(Stream.concat(roots.stream(), bits.stream()).toList());
    for (int input = 0; input < (all ? 1 << total : Math.min(most, 1000)); input++) {
      Map<Term, BigInteger> assigned = new HashMap<>();
      variables.forEach(variable -> assigned.put(variable, draw(variable)));
      for (int i = 0, rest = input; all && i < bits.size(); rest >>= bits.get(i++).width()) {
        assigned.put(bits.get(i), BigInteger.valueOf(rest & ((1 << bits.get(i).width()) - 1)));
      }
      Model model = MathLawsTest.withCorrectLibrary(roots, assigned);
      List<Constant> given = arguments.stream().map(argument -> argument.in(model)).toList();
      List<BigInteger> answers = Choice.answers(summary.choices(), model);
      Iterator<BigInteger> left = answers.iterator();
      Outcome outcome =
          new Interpreter(function, given, oracle(left), Tracer.NONE).run(100).outcome();
      String context =
          function.declaration().header()
              + function.instructions()
              + " on "
              + given
              + " with "
              + answers;
      assertEquals(result.in(model), ((Outcome.Returned) outcome).value().value(), context);
      assertFalse(left.hasNext(), context);
    }
  }

  private BigInteger draw(Term variable) {
    if (variable.low() == 0) {
      boolean rare = variable.name().endsWith(".poison") && random.nextInt(4) > 0;
      return rare ? BigInteger.ZERO : new BigInteger(variable.width(), random);
    }
    FloatSort sort = new FloatSort(variable.low(), variable.width() - variable.low());
    BigInteger edge =
        List.of(BigInteger.ZERO, sort.infinity(), sort.power(random.nextInt(3)))
            .get(random.nextInt(3));
    BigInteger size =
        random.nextBoolean() ? edge : edge.or(new BigInteger(sort.fractionBits(), random));
    return random.nextBoolean() ? size : size.setBit(sort.width() - 1);
  }

  private static Oracle oracle(Iterator<BigInteger> answers) {
    return new Oracle() {
      @Override
      public BigInteger choose(BigInteger count) {
        assertTrue(answers.hasNext(), "the interpreter makes a choice that the encoder does not");
        return answers.next();
      }

      @Override
      public Reply call(CallEvent call) {
        throw new AssertionError(call);
      }

      @Override
      public Constant load(Instruction load) {
        throw new AssertionError(load);
      }
    };
  }
}
