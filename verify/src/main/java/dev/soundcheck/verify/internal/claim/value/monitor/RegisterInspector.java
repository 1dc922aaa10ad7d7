package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads registers without disturbing the execution, also where they depend on undef. */
final class RegisterInspector {
  /** How many readings are taken of one value that depends on undef. */
  private static final int EACH = 24;

  /** Such a value is computed again at each reading, so a long run has to give up on them. */
  private static final int MOST = 1500;

  private final Interpreter interpreter;
  private int taken;

  RegisterInspector(Interpreter interpreter) {
    this.interpreter = interpreter;
  }

  /** Returns whether some value that was asked for depended on undef. */
  boolean metUndef() {
    return taken > 0;
  }

  /** Returns an integer's bits with every undef read as zero, or null if it is poison. */
  @Nullable BigInteger one(String name) {
    Optional<Constant> value =
        interpreter.value(name).or(() -> read(name, count -> BigInteger.ZERO));
    return value.isPresent() && value.get().lanes().get(0) instanceof Lane.Bits bits
        ? bits.unsigned()
        : null;
  }

  /** Returns the lanes of a value, or of several of its readings. */
  List<Lane> many(String name) {
    Optional<Constant> stable = interpreter.value(name);
    if (stable.isPresent()) {
      return stable.get().lanes();
    }
    // The same choices each time, so that a replay does not depend on what else was watched. Stored
    // witnesses rely on this very sequence, so further readings may only follow it.
    SplittableRandom random = new SplittableRandom(0);
    List<Lane> lanes = new ArrayList<>();
    for (int i = 0; i < EACH; i++) {
      read(name, count -> BoundaryValues.any(random, count.bitLength() - 1).mod(count))
          .ifPresent(value -> lanes.addAll(value.lanes()));
    }
    return lanes;
  }

  private Optional<Constant> read(String name, UnaryOperator<BigInteger> choices) {
    return ++taken > MOST ? Optional.empty() : interpreter.read(name, choices);
  }
}
