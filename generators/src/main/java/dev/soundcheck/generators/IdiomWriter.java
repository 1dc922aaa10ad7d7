package dev.soundcheck.generators;

import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import java.util.List;
import java.util.Optional;

/** Writes an {@link Idiom} into a function, as far as the profile and the types allow. */
final class IdiomWriter {
  private final ExpressionGenerator values;
  private final Dice dice;
  private final ValuePool pool;

  IdiomWriter(ExpressionGenerator values) {
    this.values = values;
    this.dice = values.dice;
    this.pool = values.pool;
  }

  /**
   * Usually returns an idiom of {@code type}, whose variables share the rest of the budget, and
   * otherwise nothing.
   */
  Optional<Operand> offer(Type type, int budget) {
    if (type instanceof Type.Struct || dice.percent(25)) {
      return Optional.empty();
    }
    if (Floats.occurIn(type)) {
      return Optional.of(withFloats(FloatIdioms.VALUES, type, type, budget));
    }
    if (values.profile.hasFloats() && dice.percent(type.width() == 1 ? 85 : 50)) {
      List<Idiom> table = type.width() == 1 ? FloatIdioms.CONDITIONS : FloatIdioms.INTEGERS;
      return Optional.of(withFloats(table, Type.like(type, pool.floats.format()), type, budget));
    }
    boolean condition = type.width() == 1 && dice.percent(75);
    Idiom idiom = dice.pick(condition ? Idiom.CONDITIONS : Idiom.VALUES);
    Type compared = condition ? Type.like(type, pool.width()) : type;
    return Optional.of(new Expansion(values, compared, budget - 1).write(idiom, type));
  }

  private Operand withFloats(List<Idiom> table, Type floats, Type type, int budget) {
    return new FloatExpansion(values, floats, budget - 1).write(dice.pick(table), type);
  }
}
