package dev.soundcheck.rewrite.internal.match;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.analysis.TransferFunction;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Effects;
import dev.soundcheck.rewrite.internal.edit.RewriteContext;
import dev.soundcheck.rule.internal.Analyses;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.ConstantEvaluator;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Predicate;
import dev.soundcheck.rule.internal.Typing;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Answers a precondition's questions about the values of one match, in one lane.
 *
 * <p>Each answer follows from the definitions above the value, and never from a branch or an
 * assume, so it holds wherever the target is placed.
 */
public final class PreconditionQueries implements Analyses {
  private final SourcePattern pattern;
  private final Match match;
  private final RewriteContext context;
  private final Typing typing;
  private final int lane;
  private final Set<Precondition> assumed;
  private final Map<Operand, KnownBits> known = new HashMap<>();

  /** Makes answers in which the {@code assumed} tests are true unless they are known false. */
  public PreconditionQueries(
      SourcePattern pattern,
      Match match,
      RewriteContext context,
      Typing typing,
      int lane,
      Set<Precondition> assumed) {
    this.pattern = pattern;
    this.match = match;
    this.context = context;
    this.typing = typing;
    this.lane = lane;
    this.assumed = assumed;
  }

  @Override
  public boolean holds(Precondition.Test test, ConstantEvaluator evaluator) {
    Predicate predicate = test.predicate();
    Expr first = test.arguments().get(0);
    if (predicate.isSyntactic()) {
      return first instanceof Expr.Value value && isWritten(predicate, value.name());
    }
    int width = typing.width(first);
    List<KnownBits> bits = new ArrayList<>();
    for (Expr argument : test.arguments()) {
      bits.add(
          argument.isConstant()
              ? KnownBits.of(width, evaluator.value(argument).orElseThrow())
              : bits(argument));
    }
    if (bits.stream().allMatch(b -> b.zeros().or(b.ones()).bitCount() == width)) {
      return ConstantEvaluator.holds(predicate, width, bits.stream().map(KnownBits::ones).toList());
    }
    KnownBits a = bits.get(0);
    KnownBits b = bits.get(bits.size() - 1);
    return assumed.contains(test)
        || switch (predicate) {
          case POWER_OF_2 ->
              exact(first).filter(o -> isPowerOfTwo(o, PatternMatch.DEPTH)).isPresent();
          case POWER_OF_2_OR_ZERO ->
              a.zeros().bitCount() >= width - 1
                  || exact(first).filter(o -> isPowerOfTwo(o, PatternMatch.DEPTH)).isPresent();
          case MASKED_ZERO -> a.zeros().or(b.zeros()).bitCount() == width;
          case NSW_ADD, NUW_ADD, NSW_SUB, NUW_SUB, NSW_MUL, NUW_MUL, NSW_SHL, NUW_SHL ->
              holdsAtCorners(predicate, width, a.range(), b.range());
          case SIGN_BIT, SHIFTED_MASK, ONE_USE, CONSTANT, FREE_TO_INVERT -> false;
          case NOT_NEGATIVE_ZERO, FP_IDENTICAL, FP_INTEGER, HAS_NNAN, HAS_NINF, HAS_NSZ -> false;
        };
  }

  @Override
  public BigInteger answer(Expr.Call call) {
    KnownBits bits = bits(call.arguments().get(0));
    if (call.function() != Builtin.SIGN_BITS) {
      return call.function() == Builtin.KNOWN_ZEROS ? bits.zeros() : bits.ones();
    }
    Range range = bits.range();
    int needed = Math.max(range.signedMin().bitLength(), range.signedMax().bitLength());
    Instruction cast = exact(call.arguments().get(0)).flatMap(context::definition).orElse(null);
    if (cast != null && cast.opcode() == Opcode.SEXT) {
      needed = Math.min(needed, cast.operand(0).type().width() - 1);
    }
    return BigInteger.valueOf((long) bits.width() - needed);
  }

  /** Each of these results is monotonic in each operand, so its extremes lie at the corners. */
  private static boolean holdsAtCorners(Predicate predicate, int width, Range a, Range b) {
    boolean signed =
        EnumSet.of(Predicate.NSW_ADD, Predicate.NSW_SUB, Predicate.NSW_MUL, Predicate.NSW_SHL)
            .contains(predicate);
    for (BigInteger x : ends(a, signed)) {
      for (BigInteger y : ends(b, signed && predicate != Predicate.NSW_SHL)) {
        List<BigInteger> corner =
            List.of(Lane.of(width, x).unsigned(), Lane.of(width, y).unsigned());
        if (!ConstantEvaluator.holds(predicate, width, corner)) {
          return false;
        }
      }
    }
    return true;
  }

  private static List<BigInteger> ends(Range range, boolean signed) {
    return signed
        ? List.of(range.signedMin(), range.signedMax())
        : List.of(range.unsignedMin(), range.unsignedMax());
  }

  private boolean isWritten(Predicate predicate, String name) {
    Operand operand = match.value(name);
    boolean oneUse =
        operand instanceof Register register
            && context.useCount(register) <= Math.max(1, pattern.reads(name));
    if (predicate == Predicate.ONE_USE) {
      return oneUse;
    }
    if (operand instanceof Constant constant) {
      return !constant.hasUndef() && !(predicate == Predicate.CONSTANT && constant.hasPoison());
    }
    if (predicate == Predicate.CONSTANT) {
      return false;
    }
    Instruction definition = context.definition(operand).orElse(null);
    if (definition == null || PatternMatch.inverted(definition).isPresent()) {
      return definition != null;
    }
    // The inverse of X + C is ~C - X, and that of C - X is X + ~C: no dearer, if the old one goes.
    return oneUse
        && ((definition.opcode() == Opcode.ADD && isDefined(definition.operand(1)))
            || ((definition.opcode() == Opcode.ADD || definition.opcode() == Opcode.SUB)
                && isDefined(definition.operand(0))));
  }

  private static boolean isDefined(Operand operand) {
    return operand instanceof Constant constant && PatternMatch.filled(constant).isPresent();
  }

  /** What is known of a loose instruction may rest on a flag that the rule's does not have. */
  private Optional<Operand> exact(Expr expr) {
    return expr instanceof Expr.Value value && match.isExact(value.name())
        ? Optional.of(match.value(value.name()))
        : Optional.empty();
  }

  private KnownBits bits(Expr expr) {
    return exact(expr)
        .filter(operand -> PatternMatch.isInteger(operand.type()))
        .map(operand -> bits(operand, PatternMatch.DEPTH))
        .filter(bits -> !bits.isEmpty())
        .orElseGet(() -> KnownBits.unknown(typing.width(expr)));
  }

  private KnownBits bits(Operand operand, int depth) {
    KnownBits bits = known.get(operand);
    if (bits == null) {
      bits = computed(operand, depth);
      known.put(operand, bits);
    }
    return bits;
  }

  private KnownBits computed(Operand operand, int depth) {
    int width = operand.type().width();
    if (operand instanceof Constant constant
        && constant.lanes().get(operand.type() instanceof Type.Int ? 0 : lane)
            instanceof Lane.Bits bits) {
      return KnownBits.of(width, bits.unsigned());
    }
    Instruction instruction = context.definition(operand).orElse(null);
    KnownBits bits = KnownBits.unknown(width);
    if (instruction != null && depth > 0 && isLaneWise(instruction)) {
      bits =
          TransferFunction.knownBits()
              .apply(
                  instruction.withType(new Type.Int(width)),
                  instruction.operands().stream().map(o -> bits(o, depth - 1)).toList());
    }
    List<ValueAttributes> promises =
        instruction != null
            ? instruction.resultAttributes()
            : context.parameter(operand).map(Parameter::attributes).stream().toList();
    for (ValueAttributes promise : promises) {
      if (!promise.ranges().isEmpty()) {
        List<Range> ranges = promise.ranges().stream().map(r -> Range.of(width, r)).toList();
        bits = bits.intersect(KnownBits.of(Range.union(width, ranges)));
      }
    }
    return bits;
  }

  private static boolean isLaneWise(Instruction instruction) {
    return switch (instruction.opcode().shape()) {
      case UNARY, BINARY, TERNARY, COMPARE, THREE_WAY, EXTEND, TRUNCATE, SELECT ->
          Effects.isPure(instruction);
      default -> false;
    };
  }

  /** A shift too far is poison, so a lone bit stays if it starts at the far end or may not fall. */
  private boolean isPowerOfTwo(Operand operand, int depth) {
    KnownBits bits = bits(operand, depth);
    if (!bits.isEmpty()
        && bits.ones().bitCount() == 1
        && bits.zeros().bitCount() == bits.width() - 1) {
      return true;
    }
    Instruction instruction = context.definition(operand).orElse(null);
    if (instruction == null || depth == 0 || !isLaneWise(instruction)) {
      return false;
    }
    List<Operand> operands = instruction.operands();
    return switch (instruction.opcode()) {
      case ZEXT -> isPowerOfTwo(operands.get(0), depth - 1);
      case SHL, LSHR -> {
        int farEnd = instruction.opcode() == Opcode.SHL ? 0 : bits.width() - 1;
        yield (!instruction.flags().isEmpty()
                || bits(operands.get(0), depth - 1).ones().testBit(farEnd))
            && isPowerOfTwo(operands.get(0), depth - 1);
      }
      case SELECT, SMIN, SMAX, UMIN, UMAX ->
          operands.subList(operands.size() - 2, operands.size()).stream()
              .allMatch(arm -> isPowerOfTwo(arm, depth - 1));
      default -> false;
    };
  }
}
