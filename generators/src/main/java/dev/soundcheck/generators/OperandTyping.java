package dev.soundcheck.generators;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out, from an opcode's shape, the operands with which it yields a wanted type. */
final class OperandTyping {
  private final Dice dice;
  private final Profile profile;
  private final ValuePool pool;

  /** An instruction that lacks its operands, and their types. */
  record Template(Instruction instruction, List<Type> operands) {}

  OperandTyping(Dice dice, Profile profile, ValuePool pool) {
    this.dice = dice;
    this.profile = profile;
    this.pool = pool;
  }

  /** Returns a type that {@code opcode} is likely to be able to yield. */
  Type resultType(Opcode opcode) {
    Type type = pool.type();
    return switch (opcode.shape()) {
      case COMPARE, FLOAT_COMPARE, FLOAT_CLASS -> Type.like(type, 1);
      case FLOAT_TO_INT -> Type.like(type, pool.width());
      case WITH_OVERFLOW, INSERT_VALUE ->
          Floats.occurIn(type) || (profile.has(Opcode.EXTRACT_VALUE) && dice.percent(75))
              ? type
              : withBit(type);
      case SHUFFLE, INSERT_ELEMENT ->
          pool.lanes() == 0 ? type : Type.vector(pool.lanes(), Type.scalarOf(type));
      default -> type;
    };
  }

  static Type withBit(Type type) {
    return new Type.Struct(List.of(type, Type.like(type, 1)));
  }

  Optional<Template> plan(Opcode opcode, Type type) {
    Instruction bare = Instruction.of(opcode, "", type);
    if (type instanceof Type.Struct struct) {
      return Optional.ofNullable(
          Floats.occurIn(struct) ? split(bare, struct) : aggregate(bare, struct));
    }
    return Optional.ofNullable(Floats.occurIn(type) ? floating(bare, type) : integer(bare, type));
  }

  private static @Nullable Template split(Instruction bare, Type.Struct type) {
    return bare.opcode() == Opcode.FREXP ? template(bare, type.fields().get(0)) : null;
  }

  private @Nullable Template floating(Instruction bare, Type type) {
    int bits = FloatPool.bits(type);
    Type lanes = vectorOf(type);
    return switch (bare.opcode().shape()) {
      case FLOAT_UNARY -> template(bare, type);
      case FLOAT_BINARY -> template(bare, type, type);
      case FLOAT_TERNARY -> template(bare, type, type, type);
      case FLOAT_CAST ->
          pool.floats
              .format(from -> bare.opcode() == Opcode.FPEXT ? from < bits : from > bits)
              .map(from -> template(bare, Type.like(type, from)))
              .orElse(null);
      case INT_TO_FLOAT -> template(bare, Type.like(type, pool.width()));
      case FLOAT_SCALE -> template(bare, type, pool.exponent(type));
      case FLOAT_REDUCE -> lanes == null ? null : template(bare, lanes);
      case FLOAT_FOLD -> lanes == null ? null : template(bare, type, lanes);
      case EXTRACT_VALUE -> partOfFrexp(bare, type, pool.exponent(type), 0);
      default -> anyElement(bare, type, Type.like(type, pool.floats.format()));
    };
  }

  private @Nullable Template partOfFrexp(
      Instruction bare, Type fraction, Type exponent, int field) {
    return profile.has(Opcode.FREXP) && dice.percent(30)
        ? template(indexed(bare, List.of(field)), new Type.Struct(List.of(fraction, exponent)))
        : null;
  }

  /** Plans the opcodes that move integers and floats alike. A call is given an {@code argument}. */
  private @Nullable Template anyElement(Instruction bare, Type type, Type argument) {
    boolean vector = Type.isVector(type);
    Type lanes = vectorOf(type);
    return switch (bare.opcode().shape()) {
      case FREEZE -> template(bare, type);
      case BITCAST -> canBitcast(type) ? bitcast(bare) : null;
      case SELECT -> template(bare, dice.percent(25) ? Type.I1 : Type.like(type, 1), type, type);
      case EXTRACT_ELEMENT -> lanes == null ? null : template(bare, lanes, pool.scalar());
      case INSERT_ELEMENT ->
          vector ? template(bare, type, Type.scalarOf(type), pool.scalar()) : null;
      case SHUFFLE -> vector ? shuffle(bare) : null;
      case CALL ->
          template(dice.pick(List.of(Callee.GET, Callee.PURE)).call(type, argument), argument);
      default -> null;
    };
  }

  /** Returns a vector of the scalar {@code type}, or null if it is none or there are no vectors. */
  private @Nullable Type vectorOf(Type type) {
    return Type.isVector(type) || pool.lanes() == 0 ? null : Type.vector(pool.lanes(), type);
  }

  /** An x86_fp80's explicit integer bit is not modelled, so neither are its bits as a whole. */
  static boolean canBitcast(Type type) {
    return !Type.scalarOf(type).equals(Type.Floating.X86_FP80);
  }

  private @Nullable Template aggregate(Instruction bare, Type.Struct type) {
    int field = dice.between(0, 1);
    return switch (bare.opcode().shape()) {
      case WITH_OVERFLOW -> template(bare, type.fields().get(0), type.fields().get(0));
      case INSERT_VALUE -> template(indexed(bare, List.of(field)), type, type.fields().get(field));
      case SELECT -> dice.percent(20) ? template(bare, Type.I1, type, type) : null;
      case FREEZE -> dice.percent(20) ? template(bare, type) : null;
      default -> null;
    };
  }

  private @Nullable Template integer(Instruction bare, Type type) {
    int width = type.width();
    boolean vector = type instanceof Type.Vector;
    Type other = Type.like(type, pool.width());
    Type lanes = vectorOf(type);
    Type floats = profile.hasFloats() ? Type.like(type, pool.floats.format()) : type;
    return switch (bare.opcode().shape()) {
      case UNARY -> bare.opcode() == Opcode.BSWAP && width % 16 != 0 ? null : template(bare, type);
      case BINARY -> bare.opcode() == Opcode.EXPECT && vector ? null : template(bare, type, type);
      case TERNARY -> template(bare, type, type, type);
      case COMPARE ->
          width > 1
              ? null
              : template(bare.withDetail(dice.pick(List.of(Comparison.values()))), other, other);
      case THREE_WAY -> width < 2 ? null : template(bare, other, other);
      case EXTEND -> cast(bare, width > 1 && dice.percent(30) ? 1 : pool.width(1, width - 1));
      case TRUNCATE -> cast(bare, pool.width(width + 1, Integer.MAX_VALUE));
      case REDUCE -> lanes == null ? null : template(bare, lanes);
      case FLOAT_COMPARE ->
          width > 1
              ? null
              : template(
                  bare.withDetail(dice.pick(List.of(FloatComparison.values()))), floats, floats);
      case FLOAT_CLASS -> width > 1 ? null : template(bare, floats, new Type.Int(Integer.SIZE));
      case FLOAT_TO_INT -> template(bare, floats);
      case EXTRACT_VALUE ->
          profile.hasFloats() && type.equals(pool.exponent(type))
              ? partOfFrexp(bare, floats, type, 1)
              : width == 1
                  ? template(indexed(bare, List.of(1)), withBit(other))
                  : template(indexed(bare, List.of(0)), withBit(type));
      default -> anyElement(bare, type, other);
    };
  }

  private static @Nullable Template cast(Instruction bare, int from) {
    return from == 0 ? null : template(bare, Type.like(bare.type(), from));
  }

  private @Nullable Template bitcast(Instruction bare) {
    int bits = FloatPool.bits(bare.type()) * bare.type().laneWidths().size();
    List<Type> sources = new ArrayList<>();
    List<Type> scalars = new ArrayList<>(profile.widths().stream().map(Type.Int::new).toList());
    profile.formats().stream().filter(OperandTyping::canBitcast).forEach(scalars::add);
    for (Type scalar : scalars) {
      int width = FloatPool.bits(scalar);
      if (width == bits) {
        sources.add(scalar);
      }
      if (bits % width == 0 && bits / width <= profile.maxLanes()) {
        sources.add(Type.vector(bits / width, scalar));
      }
    }
    sources.remove(bare.type());
    return sources.isEmpty() ? null : template(bare, dice.pick(sources));
  }

  private Template shuffle(Instruction bare) {
    int count = bare.type().laneWidths().size();
    int lanes = dice.percent(75) ? count : dice.between(1, profile.maxLanes());
    boolean holes = profile.undefinedLanes().contains(Lane.POISON) && dice.percent(40);
    // Optimisers look for blends, which keep each lane in its place, and for splats.
    int style = dice.between(0, 3);
    List<Integer> mask = new ArrayList<>();
    for (int lane = 0; lane < count; lane++) {
      int index =
          switch (style) {
            case 0 -> lane % lanes + lanes * dice.between(0, 1);
            case 1 -> 0;
            case 2 -> dice.between(0, lanes - 1);
            default -> dice.between(0, 2 * lanes - 1);
          };
      mask.add(holes && dice.percent(30) ? -1 : index);
    }
    Type source = Type.vector(lanes, Type.scalarOf(bare.type()));
    return template(indexed(bare, mask), source, source);
  }

  private static Instruction indexed(Instruction bare, List<Integer> indices) {
    return bare.withDetail(new Detail.Indices(indices));
  }

  private static Template template(Instruction instruction, Type... operands) {
    return new Template(instruction, List.of(operands));
  }
}
