package dev.soundcheck.generators;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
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
      case COMPARE -> Type.like(type, 1);
      case WITH_OVERFLOW, INSERT_VALUE ->
          profile.has(Opcode.EXTRACT_VALUE) && dice.percent(75) ? type : withBit(type);
      case SHUFFLE, INSERT_ELEMENT ->
          pool.lanes() == 0 ? type : new Type.Vector(pool.lanes(), type.width());
      default -> type;
    };
  }

  static Type withBit(Type type) {
    return new Type.Struct(List.of(type, Type.like(type, 1)));
  }

  Optional<Template> plan(Opcode opcode, Type type) {
    Instruction bare = Instruction.of(opcode, "", type);
    return Optional.ofNullable(
        type instanceof Type.Struct struct ? aggregate(bare, struct) : integer(bare, type));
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
    Type lanes = vector || pool.lanes() == 0 ? null : new Type.Vector(pool.lanes(), width);
    return switch (bare.opcode().shape()) {
      case UNARY -> bare.opcode() == Opcode.BSWAP && width % 16 != 0 ? null : template(bare, type);
      case FREEZE -> template(bare, type);
      case BINARY -> bare.opcode() == Opcode.EXPECT && vector ? null : template(bare, type, type);
      case TERNARY -> template(bare, type, type, type);
      case COMPARE ->
          width > 1
              ? null
              : template(bare.withDetail(dice.pick(List.of(Comparison.values()))), other, other);
      case THREE_WAY -> width < 2 ? null : template(bare, other, other);
      case EXTEND -> cast(bare, width > 1 && dice.percent(30) ? 1 : pool.width(1, width - 1));
      case TRUNCATE -> cast(bare, pool.width(width + 1, Integer.MAX_VALUE));
      case BITCAST -> bitcast(bare);
      case SELECT -> template(bare, dice.percent(25) ? Type.I1 : Type.like(type, 1), type, type);
      case REDUCE -> lanes == null ? null : template(bare, lanes);
      case EXTRACT_ELEMENT -> lanes == null ? null : template(bare, lanes, pool.scalar());
      case INSERT_ELEMENT ->
          vector ? template(bare, type, new Type.Int(width), pool.scalar()) : null;
      case SHUFFLE -> vector ? shuffle(bare) : null;
      case EXTRACT_VALUE ->
          width == 1
              ? template(indexed(bare, List.of(1)), withBit(other))
              : template(indexed(bare, List.of(0)), withBit(type));
      case CALL -> template(dice.pick(List.of(Callee.GET, Callee.PURE)).call(type, other), other);
      case WITH_OVERFLOW,
          INSERT_VALUE,
          PHI,
          ASSUME,
          TRAP,
          LOAD,
          STORE,
          BRANCH,
          SWITCH,
          RETURN,
          UNREACHABLE,
          OPAQUE ->
          null;
      default -> throw new IllegalArgumentException(bare.opcode() + " is not generated");
    };
  }

  private static @Nullable Template cast(Instruction bare, int from) {
    return from == 0 ? null : template(bare, Type.like(bare.type(), from));
  }

  private @Nullable Template bitcast(Instruction bare) {
    int bits = bare.type().width() * bare.type().laneWidths().size();
    List<Type> sources = new ArrayList<>();
    for (int width : profile.widths()) {
      if (width == bits) {
        sources.add(new Type.Int(width));
      }
      if (bits % width == 0 && bits / width <= profile.maxLanes()) {
        sources.add(new Type.Vector(bits / width, width));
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
    Type source = new Type.Vector(lanes, bare.type().width());
    return template(indexed(bare, mask), source, source);
  }

  private static Instruction indexed(Instruction bare, List<Integer> indices) {
    return bare.withDetail(new Detail.Indices(indices));
  }

  private static Template template(Instruction instruction, Type... operands) {
    return new Template(instruction, List.of(operands));
  }
}
