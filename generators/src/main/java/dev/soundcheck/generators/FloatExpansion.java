package dev.soundcheck.generators;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One use of one of the {@link FloatIdioms}. Its integer parts are written as in any idiom. */
final class FloatExpansion extends Expansion {
  private static final Map<String, FloatComparison> PREDICATES =
      Stream.of(FloatComparison.values()).collect(Collectors.toMap(c -> "f" + c.keyword(), c -> c));

  /** The type of the floats that are compared, or converted to integers. */
  private final Type floats;

  /** The type of the integers that are converted to floats. */
  private final Type integers;

  FloatExpansion(ExpressionGenerator values, Type floats, int budget) {
    super(values, bitsOrInteger(values, floats), budget);
    this.floats = floats;
    this.integers = Type.like(floats, pool.width());
  }

  private static Type bitsOrInteger(ExpressionGenerator values, Type floats) {
    int bits = FloatPool.bits(floats);
    return Type.like(floats, values.profile.widths().contains(bits) ? bits : values.pool.width());
  }

  @Override
  Operand leaf(String word, Type type) {
    if (!Floats.occurIn(type)) {
      return super.leaf(word, type);
    }
    SoftFloat.Encoding format = Floats.encoding(Floats.format(type));
    return switch (word) {
      case "X", "Y", "Z" -> variable(type);
      case "C", "D", "E" -> pool.constant(type);
      case "INF", "-INF" -> splat(type, format.infinity(word.startsWith("-")).bits());
      case "NAN" -> splat(type, format.nan().bits());
      case "TINY" -> splat(type, BigInteger.ONE.shiftLeft(format.fractionBits()));
      case "P" -> {
        int exponent =
            dice.percent(70)
                ? dice.between(-4, 16)
                : dice.between(format.leastExponent(), format.maxExponent());
        yield splat(
            type, format.round(dice.percent(30), BigInteger.ONE, BigInteger.ONE, exponent).bits());
      }
      default -> splat(type, SoftFloat.of(Double.parseDouble(word)).convert(format).bits());
    };
  }

  @Override
  Operand node(String word, List<Idiom> parts, Type type) {
    Operand value = operation(word, parts, type);
    // Many folds fire only on a value with one use, and the rest must leave other uses alone.
    if (!(value instanceof Constant) && values.profile.has(Opcode.CALL) && dice.percent(4)) {
      values.call(value);
    }
    return value;
  }

  private Operand operation(String word, List<Idiom> parts, Type type) {
    Idiom first = parts.get(0);
    if (PREDICATES.containsKey(word)) {
      Instruction bare = Instruction.of(Opcode.FCMP, "", type).withDetail(PREDICATES.get(word));
      return add(bare, write(first, floats), write(parts.get(1), floats));
    }
    int bits = FloatPool.bits(type);
    return switch (word) {
      case "class" -> add(Opcode.IS_FPCLASS, type, write(first, floats), pool.classMask());
      case "sitofp", "uitofp" ->
          add(opcode(word), type, write(first, isBit(first) ? Type.like(type, 1) : integers));
      case "fptosi", "fptoui", "fptosi_sat", "fptoui_sat" ->
          add(opcode(word), type, write(first, floats));
      case "ldexp" ->
          add(Opcode.LDEXP, type, write(first, type), write(parts.get(1), pool.exponent(type)));
      case "fpext" -> resize(Opcode.FPEXT, pool.floats.format(other -> other < bits), first, type);
      case "fptrunc" ->
          resize(Opcode.FPTRUNC, pool.floats.format(other -> other > bits), first, type);
      case "bits" -> bitcast(pool.floats.format(other -> other == bits), first, type);
      case "float" ->
          bitcast(
              Optional.of(new Type.Int(bits)).filter(unused -> pool.width(bits, bits) != 0),
              first,
              type);
      default -> super.node(word, parts, type);
    };
  }

  private static boolean isBit(Idiom idiom) {
    return idiom.head().equals("bit");
  }

  /** The cast is omitted if the profile lacks a format to cast from. */
  private Operand resize(Opcode opcode, Optional<Type.Floating> from, Idiom operand, Type type) {
    return from.isEmpty()
        ? write(operand, type)
        : add(opcode, type, write(operand, Type.like(type, from.get())));
  }

  private Operand bitcast(Optional<? extends Type> from, Idiom operand, Type type) {
    return from.isEmpty()
            || !OperandTyping.canBitcast(from.get())
            || !OperandTyping.canBitcast(type)
        ? values.variable(type)
        : add(Opcode.BITCAST, type, write(operand, Type.like(type, from.get())));
  }
}
