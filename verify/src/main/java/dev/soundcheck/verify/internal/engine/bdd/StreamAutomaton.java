package dev.soundcheck.verify.internal.engine.bdd;

import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;

/**
 * Decides conditions on infinite streams of bits, by symbolic reachability in a finite automaton
 * that reads position 0, then 1, and so on.
 *
 * <p>A <em>stream</em> is a BDD that gives the bit at the current position from the inputs, the
 * latches and the parameters. A parameter never changes, so a stream over parameters alone has one
 * value at all positions, and is called a <em>condition</em>. Equal numbers are equal streams.
 *
 * <p>{@link #ever} looks at the whole of a stream, future included. Its result is a new parameter,
 * a prophecy variable, beside a latch that records whether the stream has been 1 so far. A state is
 * accepting if every prophecy agrees with its latch.
 *
 * <p>{@link #search} misses no model. Take values of the inputs and parameters that satisfy the
 * assumptions and the goal, and give each prophecy its true value. Each recording latch changes at
 * most once, so from some position on all agree with their prophecies, and an accepting state has
 * been reached. The converse does not hold, since a run stops at a finite position.
 */
public final class StreamAutomaton {
  /** The stream of zeros, and the false condition. */
  public static final int ZERO = BddManager.FALSE;

  /** The stream of ones, and the true condition. */
  public static final int ONES = BddManager.TRUE;

  /** BDD operations recurse once for each level. */
  private static final int MOST_LEVELS = 1500;

  /** What a search found. */
  public sealed interface Outcome {}

  /** No streams satisfy the goal. */
  public record Unreachable() implements Outcome {}

  /** The goal may be satisfiable: a run over this many positions, and no fewer, is accepted. */
  public record Reachable(int positions) implements Outcome {}

  /** The budget or the time ran out. */
  public record GaveUp() implements Outcome {}

  private final BddManager bdds;
  private final Map<List<?>, Integer> made = new HashMap<>();

  /** The levels of the inputs and of the latches' present values, which an image quantifies. */
  private final BitSet present = new BitSet();

  /** The levels of the latches' next values. Each follows the level of the present value. */
  private final BitSet next = new BitSet();

  private final List<Integer> steps = new ArrayList<>();
  private int initial = ONES;
  private int accepting = ONES;
  private int levels;

  private StreamAutomaton(long budget) {
    bdds = new BddManager(budget);
  }

  /**
   * Searches for streams that satisfy the condition which {@code goal} builds.
   *
   * @param budget how many steps all BDD operations together may take
   */
  public static Outcome search(
      ToIntFunction<StreamAutomaton> goal, long budget, Deadline deadline) {
    StreamAutomaton automaton = new StreamAutomaton(budget);
    try {
      return automaton.reach(goal.applyAsInt(automaton), deadline);
    } catch (BddManager.Overflow e) {
      return new GaveUp();
    }
  }

  /** Returns an arbitrary stream, the same one for equal keys. */
  public int input(Object... key) {
    return once(
        List.of("input", List.of(key)),
        () -> {
          present.set(levels);
          return newVariable();
        });
  }

  /** Returns an arbitrary condition, the same one for equal keys. */
  public int parameter(Object... key) {
    return once(List.of("parameter", List.of(key)), this::newVariable);
  }

  /** Returns {@code stream} moved up by one position, with 0 at position 0. */
  public int delay(int stream) {
    return stream == ZERO ? ZERO : latch(stream, ZERO);
  }

  /**
   * Returns {@code stream} moved down by an unknown distance, the same one for equal keys. A stream
   * is a function of the inputs and latches at one position, so the result is that function of the
   * moved inputs and latches. Those are new inputs, of which nothing is known.
   */
  public int advance(int stream, Object... distance) {
    return bdds.compose(
        stream,
        level ->
            present.get(level)
                ? input("advanced", level, List.of(distance))
                : bdds.variable(level));
  }

  /** Returns the stream that is 1 where {@code stream} has been 1 at a lower position. */
  public int seen(int stream) {
    return stream == ZERO ? ZERO : latch(stream, ONES);
  }

  /**
   * Returns the stream that is 0 at position 0, and after each position is {@code generate |
   * (propagate & itself)}, as the carry of an adder is.
   */
  public int latch(int generate, int propagate) {
    return once(
        List.of("latch", generate, or(generate, propagate)),
        () -> {
          present.set(levels);
          int now = newVariable();
          next.set(levels);
          steps.add(same(newVariable(), or(generate, and(propagate, now))));
          initial = and(initial, not(now));
          return now;
        });
  }

  /** Returns the condition that {@code stream} is 1 at some position. */
  public int ever(int stream) {
    if (isCondition(stream)) {
      return stream;
    }
    return once(
        List.of("ever", stream),
        () -> {
          int soFar = seen(stream);
          int prophecy = newVariable();
          accepting = and(accepting, same(prophecy, soFar));
          // Such a run would never be accepted, so it is cut short.
          assume(or(prophecy, not(stream)));
          return prophecy;
        });
  }

  /** Restricts the search to where {@code stream} is 1 at every position. */
  public void assume(int stream) {
    steps.add(stream);
  }

  /** Restricts the search to where {@code condition} holds. */
  public void require(int condition) {
    initial = and(initial, condition);
  }

  /** Returns whether {@code stream} depends on parameters alone. */
  public boolean isCondition(int stream) {
    return !bdds.dependsOn(stream, present);
  }

  public static int not(int a) {
    return BddManager.not(a);
  }

  public int and(int a, int b) {
    return bdds.and(a, b);
  }

  public int or(int a, int b) {
    return bdds.or(a, b);
  }

  public int xor(int a, int b) {
    return bdds.xor(a, b);
  }

  public int same(int a, int b) {
    return not(xor(a, b));
  }

  public int ite(int condition, int a, int b) {
    return bdds.ite(condition, a, b);
  }

  /** Breadth-first search. It ends, as each round adds a state to a finite set. */
  private Outcome reach(int goal, Deadline deadline) {
    if (goal == ZERO) {
      return new Unreachable();
    }
    int transition = ONES;
    for (int i = steps.size() - 1; i >= 0; i--) {
      transition = and(transition, steps.get(i));
    }
    int reached = and(initial, goal);
    int frontier = reached;
    for (int positions = 0; frontier != ZERO; positions++) {
      if (and(frontier, accepting) != ZERO) {
        return new Reachable(positions);
      }
      if (deadline.hasPassed()) {
        return new GaveUp();
      }
      frontier = and(bdds.image(frontier, transition, present, next), not(reached));
      reached = or(reached, frontier);
    }
    return new Unreachable();
  }

  private int newVariable() {
    if (levels == MOST_LEVELS) {
      throw new BddManager.Overflow();
    }
    return bdds.variable(levels++);
  }

  private int once(List<?> key, IntSupplier make) {
    Integer known = made.get(key);
    if (known == null) {
      known = make.getAsInt();
      made.put(key, known);
    }
    return known;
  }
}
