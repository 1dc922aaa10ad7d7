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
final class Recipes {
  private final Dice dice;
  private final Profile profile;
  private final Palette palette;

  /** An instruction that lacks its operands, and their types. */
  record Recipe(Instruction instruction, List<Type> operands) {}

  Recipes(Dice dice, Profile profile, Palette palette) {
    this.dice = dice;
    this.profile = profile;
    this.palette = palette;
  }

  /** Returns a type that {@code opcode} is likely to be able to yield. */
  Type resultType(Opcode opcode) {
    Type type = palette.type();
    return switch (opcode.shape()) {
      case COMPARE -> Type.like(type, 1);
      case WITH_OVERFLOW, INSERT_VALUE ->
          profile.has(Opcode.EXTRACT_VALUE) && dice.percent(75) ? type : withBit(type);
      case SHUFFLE, INSERT_ELEMENT ->
          palette.lanes() == 0 ? type : new Type.Vector(palette.lanes(), type.width());
      default -> type;
    };
  }

  static Type withBit(Type type) {
    return new Type.Struct(List.of(type, Type.like(type, 1)));
  }

  Optional<Recipe> plan(Opcode opcode, Type type) {
    Instruction bare = Instruction.of(opcode, "", type);
    return Optional.ofNullable(
        type instanceof Type.Struct struct ? aggregate(bare, struct) : integer(bare, type));
  }

  private @Nullable Recipe aggregate(Instruction bare, Type.Struct type) {
    int field = dice.between(0, 1);
    return switch (bare.opcode().shape()) {
      case WITH_OVERFLOW -> recipe(bare, type.fields().get(0), type.fields().get(0));
      case INSERT_VALUE -> recipe(indexed(bare, List.of(field)), type, type.fields().get(field));
      case SELECT -> dice.percent(20) ? recipe(bare, Type.I1, type, type) : null;
      case FREEZE -> dice.percent(20) ? recipe(bare, type) : null;
      default -> null;
    };
  }

  private @Nullable Recipe integer(Instruction bare, Type type) {
    int width = type.width();
    boolean vector = type instanceof Type.Vector;
    Type other = Type.like(type, palette.width());
    Type lanes = vector || palette.lanes() == 0 ? null : new Type.Vector(palette.lanes(), width);
    return switch (bare.opcode().shape()) {
      case UNARY -> bare.opcode() == Opcode.BSWAP && width % 16 != 0 ? null : recipe(bare, type);
      case FREEZE -> recipe(bare, type);
      case BINARY -> bare.opcode() == Opcode.EXPECT && vector ? null : recipe(bare, type, type);
      case TERNARY -> recipe(bare, type, type, type);
      case COMPARE ->
          width > 1
              ? null
              : recipe(bare.withDetail(dice.pick(List.of(Comparison.values()))), other, other);
      case THREE_WAY -> width < 2 ? null : recipe(bare, other, other);
      case EXTEND -> cast(bare, width > 1 && dice.percent(30) ? 1 : palette.width(1, width - 1));
      case TRUNCATE -> cast(bare, palette.width(width + 1, Integer.MAX_VALUE));
      case BITCAST -> bitcast(bare);
      case SELECT -> recipe(bare, dice.percent(25) ? Type.I1 : Type.like(type, 1), type, type);
      case REDUCE -> lanes == null ? null : recipe(bare, lanes);
      case EXTRACT_ELEMENT -> lanes == null ? null : recipe(bare, lanes, palette.scalar());
      case INSERT_ELEMENT ->
          vector ? recipe(bare, type, new Type.Int(width), palette.scalar()) : null;
      case SHUFFLE -> vector ? shuffle(bare) : null;
      case EXTRACT_VALUE ->
          width == 1
              ? recipe(indexed(bare, List.of(1)), withBit(other))
              : recipe(indexed(bare, List.of(0)), withBit(type));
      case CALL -> recipe(dice.pick(List.of(Callee.GET, Callee.PURE)).call(type, other), other);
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
    };
  }

  private static @Nullable Recipe cast(Instruction bare, int from) {
    return from == 0 ? null : recipe(bare, Type.like(bare.type(), from));
  }

  private @Nullable Recipe bitcast(Instruction bare) {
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
    return sources.isEmpty() ? null : recipe(bare, dice.pick(sources));
  }

  private Recipe shuffle(Instruction bare) {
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
    return recipe(indexed(bare, mask), source, source);
  }

  private static Instruction indexed(Instruction bare, List<Integer> indices) {
    return bare.withDetail(new Detail.Indices(indices));
  }

  private static Recipe recipe(Instruction instruction, Type... operands) {
    return new Recipe(instruction, List.of(operands));
  }
}
