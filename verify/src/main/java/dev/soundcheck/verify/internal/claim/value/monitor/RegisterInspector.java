package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.internal.Pointers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads registers without disturbing the execution, also where they depend on undef. */
final class RegisterInspector {
  /** How many uses are sampled of a value that depends on undef. */
  private static final int USES_PER_VALUE = 24;

  /** A limit for the whole run, because such a value is recomputed at each use. */
  private static final int MAX_USES = 1500;

  private final Interpreter interpreter;
  private final Map<String, BigInteger> globals = new HashMap<>();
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
        interpreter
            .value(name)
            .map(RegisterInspector::number)
            .or(() -> read(name, count -> BigInteger.ZERO));
    return value.isPresent() && value.get().lanes().get(0) instanceof Lane.Bits bits
        ? bits.unsigned()
        : null;
  }

  /** Returns the address of a global, or null if the execution has not placed it. */
  @Nullable BigInteger global(String name) {
    if (!globals.containsKey(name)) {
      interpreter
          .memory()
          .forEach(block -> globals.put(block.global(), Pointers.unsigned(block.address())));
    }
    return globals.get(name);
  }

  /** A claim sees only the address in a pointer. */
  private static Constant number(Constant value) {
    return Pointers.map(
        value, pointer -> new Lane.Bits(Pointers.unsigned(Pointers.address(pointer))));
  }

  /** Returns the lanes of a value, or the lanes seen by several uses if it depends on undef. */
  List<Lane> many(String name) {
    Optional<Constant> stable = interpreter.value(name).map(RegisterInspector::number);
    if (stable.isPresent()) {
      return stable.get().lanes();
    }
    // A fixed seed keeps a replay independent of which other statements are monitored.
    SplittableRandom random = new SplittableRandom(0);
    List<Lane> lanes = new ArrayList<>();
    for (int i = 0; i < USES_PER_VALUE; i++) {
      read(name, count -> storedChoice(random, count.bitLength() - 1).mod(count))
          .ifPresent(value -> lanes.addAll(value.lanes()));
    }
    return lanes;
  }

  /**
   * Draws a value for a use of undef. This sequence is part of the stored format: a witness does
   * not record these choices, so it replays only while they stay the same. New draws may follow it.
   */
  private static BigInteger storedChoice(SplittableRandom random, int width) {
    BigInteger near = BigInteger.valueOf(random.nextInt(5) - 2L);
    return switch (random.nextInt(6)) {
      case 0, 1 -> near;
      case 2 -> BigInteger.valueOf(random.nextInt(20));
      case 3 -> BigInteger.ONE.shiftLeft(Math.max(0, width - 1)).add(near);
      case 4 -> BigInteger.ONE.shiftLeft(random.nextInt(width + 1)).add(near);
      default -> new BigInteger(width, new Random(random.nextLong()));
    };
  }

  private Optional<Constant> read(String name, UnaryOperator<BigInteger> choices) {
    return ++taken > MAX_USES
        ? Optional.empty()
        : interpreter.read(name, choices).map(RegisterInspector::number);
  }
}
