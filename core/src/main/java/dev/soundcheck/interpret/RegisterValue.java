package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Reads;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What a register holds. */
sealed interface RegisterValue {
  /** A value, each undef lane of which is chosen anew at each use. */
  record Held(Constant value) implements RegisterValue {}

  /**
   * A result that depends on undef, and so is computed anew at each use.
   *
   * @param chosen the choices made for good, by each of the {@link Reads#parts} that reads no undef
   */
  record Deferred(
      Instruction instruction, List<RegisterValue> operands, Map<Integer, List<BigInteger>> chosen)
      implements RegisterValue {}

  /** Another register's value, bitcast to {@code type} and made poison outside the ranges given. */
  record Limited(RegisterValue value, Type type, List<ValueAttributes> attributes)
      implements RegisterValue {}

  /** A value that is made from one reading of each of {@code parts}, as a load's is. */
  record Combined(List<RegisterValue> parts, Function<List<Constant>, Constant> combiner)
      implements RegisterValue {}

  /** Returns whether every use is sure to see the same value. */
  default boolean isStable() {
    return this instanceof Held held && !held.value().hasUndef();
  }
}
