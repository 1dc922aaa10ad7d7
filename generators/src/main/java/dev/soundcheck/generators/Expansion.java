package dev.soundcheck.generators;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Interval;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One use of an {@link Idiom}, with the choices made for it so far. */
class Expansion {
  private static final Map<String, Comparison> PREDICATES =
      Stream.of(Comparison.values()).collect(Collectors.toMap(Comparison::keyword, c -> c));

  final ExpressionGenerator values;
  final Dice dice;
  final ValuePool pool;
  private final Type compared;
  private final int narrow;
  private final int wide;
  private final Map<String, String> choices = new HashMap<>();
  private final Map<List<Object>, Operand> written = new HashMap<>();
  private int budget;

  Expansion(ExpressionGenerator values, Type compared, int budget) {
    this.values = values;
    this.dice = values.dice;
    this.pool = values.pool;
    this.compared = compared;
    this.budget = budget;
    narrow = pool.width(1, compared.width() - 1);
    wide = pool.width(compared.width() + 1, Integer.MAX_VALUE);
  }

  Operand write(Idiom idiom, Type type) {
    String word = choices.computeIfAbsent(idiom.head(), head -> dice.pick(idiom.alternatives()));
    List<Object> key = List.of(word, idiom.operands(), type);
    Operand value = written.get(key);
    if (value == null) {
      value = idiom.operands().isEmpty() ? leaf(word, type) : node(word, idiom.operands(), type);
      written.put(key, value);
    }
    return value;
  }

  Operand leaf(String word, Type type) {
    BigInteger least = BigInteger.ONE.shiftLeft(type.width() - 1);
    BigInteger power = BigInteger.ONE.shiftLeft(dice.between(0, type.width() - 1));
    return switch (word) {
      case "X", "Y", "Z", "B" -> variable(type);
      case "C", "D", "E" -> pool.constant(type);
      case "S", "T" -> pool.amount(type);
      case "P" -> splat(type, power);
      case "M" -> splat(type, power.subtract(BigInteger.ONE));
      case "W" -> splat(type, BigInteger.valueOf(type.width()));
      case "TOP" -> splat(type, BigInteger.valueOf(type.width() - 1L));
      case "MIN" -> splat(type, least);
      case "MAX" -> splat(type, least.not());
      default -> splat(type, new BigInteger(word));
    };
  }

  /** Returns any value, which takes a share of the budget. */
  Operand variable(Type type) {
    int share = dice.between(0, budget);
    budget -= share;
    return values.value(type, share);
  }

  Constant splat(Type type, BigInteger number) {
    return pool.constant(type, width -> number);
  }

  Operand node(String word, List<Idiom> parts, Type type) {
    Idiom first = parts.get(0);
    Type bits = Type.like(type, 1);
    if (PREDICATES.containsKey(word)) {
      Instruction bare = Instruction.of(Opcode.ICMP, "", type).withDetail(PREDICATES.get(word));
      return add(bare, write(first, compared), write(parts.get(1), compared));
    }
    return switch (word) {
      case "bit" -> write(first, bits);
      case "not" -> add(Opcode.XOR, type, write(first, type), splat(type, BigInteger.ONE));
      case "both" -> both(write(first, type), write(parts.get(1), type));
      case "select" -> {
        Type condition = first.operands().isEmpty() && dice.percent(30) ? Type.I1 : bits;
        Operand chooser = write(first, condition);
        yield add(
            Opcode.SELECT, type, chooser, write(parts.get(1), type), write(parts.get(2), type));
      }
      case "wrapped", "overflows" -> {
        Operand pair = write(first, OperandTyping.withBit(compared));
        Detail field = new Detail.Indices(List.of(word.equals("wrapped") ? 0 : 1));
        yield add(Instruction.of(Opcode.EXTRACT_VALUE, "", type).withDetail(field), pair);
      }
      case "shuffle" -> shuffle(parts, type);
      case "zext", "sext", "trunc" -> cast(opcode(word), first, type);
      default -> {
        Type each = type instanceof Type.Struct ? compared : type;
        yield add(
            opcode(word), type, parts.stream().map(p -> write(p, each)).toArray(Operand[]::new));
      }
    };
  }

  /** Joins two conditions by a bitwise operation, or by a select that stops poison. */
  private Operand both(Operand a, Operand b) {
    Type type = a.type();
    List<Operand> order = dice.shuffled(List.of(a, b));
    return switch (dice.between(0, 6)) {
      case 0, 1 ->
          add(Opcode.SELECT, type, order.get(0), order.get(1), splat(type, BigInteger.ZERO));
      case 2, 3 ->
          add(Opcode.SELECT, type, order.get(0), splat(type, BigInteger.ONE), order.get(1));
      default -> add(dice.pick(List.of(Opcode.AND, Opcode.OR, Opcode.XOR)), type, a, b);
    };
  }

  private Operand shuffle(List<Idiom> parts, Type type) {
    Optional<OperandTyping.Template> template = values.operandTyping.plan(Opcode.SHUFFLE, type);
    if (template.isEmpty() || !template.get().operands().get(0).equals(type)) {
      return write(parts.get(0), type);
    }
    return add(template.get().instruction(), write(parts.get(0), type), write(parts.get(1), type));
  }

  /**
   * An idiom has a narrow, a middle and a wide type. A cast converts between adjacent ones, and is
   * omitted if the profile lacks the width.
   */
  private Operand cast(Opcode opcode, Idiom operand, Type type) {
    int middle = compared.width();
    int from;
    if (opcode == Opcode.TRUNC) {
      from = type.width() < middle ? middle : type.width() == middle ? wide : 0;
    } else if (operand.head().equals("bit")) {
      from = type.width() > 1 ? 1 : 0;
    } else {
      from = type.width() > middle ? middle : type.width() == middle ? narrow : 0;
    }
    return from == 0
        ? write(operand, type)
        : add(opcode, type, write(operand, Type.like(type, from)));
  }

  Operand add(Opcode opcode, Type type, Operand... operands) {
    return add(Instruction.of(opcode, "", type), operands);
  }

  Operand add(Instruction bare, Operand... operands) {
    Opcode opcode = bare.opcode();
    if (!values.profile.has(opcode) || (opcode == Opcode.BSWAP && bare.type().width() % 16 != 0)) {
      return values.variable(bare.type());
    }
    List<Operand> list = List.of(operands);
    return values.builder.add(
        bare.withOperands(opcode.isCommutative() ? dice.shuffled(list) : list)
            .withFlags(values.flags(bare))
            .withMetadata(rangeMetadata(bare)));
  }

  /** Now and then gives an intrinsic a range, which a fold that reuses the call must drop. */
  private Metadata rangeMetadata(Instruction bare) {
    if (!bare.opcode().isIntrinsic()
        || !Type.isIntOrIntVector(bare.type())
        || !values.profile.attributes()
        || dice.percent(85)) {
      return Metadata.NONE;
    }
    List<Interval> range = List.of(pool.interval(bare.type()));
    return new Metadata(new ValueAttributes(false, range, false, List.of()), List.of(), false);
  }

  static Opcode opcode(String word) {
    return Opcode.valueOf(word.toUpperCase(Locale.ROOT));
  }
}
