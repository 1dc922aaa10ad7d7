package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The loop policy that cuts: it executes one acyclic region at a time, from the entry or a cut
 * point to the next cut points. The encoding is exact, as refinement needs.
 */
public final class Encoder implements LoopPolicy {
  private final CutPoints cuts;
  private final SymbolicExecutor executor;
  private final List<State> arrivals = new ArrayList<>();

  public Encoder(Terms terms, CutPoints cuts, Environment environment) {
    this.cuts = cuts;
    this.executor =
        new SymbolicExecutor(terms, cuts.function(), environment, this, Instrumentation.NONE);
  }

  /** Does as {@link Interpreter#observingTwice}. */
  public Encoder observingTwice(boolean twice) {
    executor.instructions().observeTwice(twice);
    return this;
  }

  /**
   * Makes each use of a value take a single choice for each undef lane, however many paths lead to
   * the lane. That leaves out behaviours, so it suits only a source whose refinement is to be
   * proved.
   */
  public Encoder sharingChoices() {
    executor.instructions().reader().shareChoices();
    return this;
  }

  public FunctionSummary summary() {
    return executor.summary();
  }

  /** Returns the state at the entry, having applied the parameters' attributes. */
  public State enter(List<SymbolicValue> arguments) {
    return executor.enter(arguments);
  }

  /**
   * Runs from the entry or a cut point until every path has ended or come to a cut point.
   *
   * @return a state for each cut point that may be reached, in reverse post-order. Each keeps every
   *     register of {@code start} and of the acyclic region, though only the registers that
   *     dominate the cut point mean anything.
   */
  public List<State> run(State start) {
    arrivals.clear();
    executor.run(executor.step(List.of(start)), label -> true);
    arrivals.sort(Comparator.comparingInt(state -> rank(state.label())));
    Map<StateKey, SymbolicValue> computed = executor.takeRegisters();
    List<State> reached = new ArrayList<>();
    for (State arrival : executor.phis(arrivals)) {
      Map<StateKey, SymbolicValue> registers = new LinkedHashMap<>(computed);
      registers.putAll(arrival.registers());
      reached.add(arrival.withRegisters(registers));
    }
    return reached;
  }

  /**
   * Runs each of the states, merging those that meet, so that each cut point is left at most once.
   * Each call thus unrolls every loop by one more iteration.
   *
   * @return the states that remain
   */
  public List<State> advance(List<State> states) {
    TreeMap<Integer, State> now = new TreeMap<>();
    TreeMap<Integer, State> later = new TreeMap<>();
    states.forEach(state -> now.put(rank(state.label()), state));
    while (!now.isEmpty()) {
      State next = now.pollFirstEntry().getValue();
      for (State reached : run(next)) {
        Map<StateKey, SymbolicValue> live = new LinkedHashMap<>();
        for (Register register : cuts.liveAt(reached.label())) {
          StateKey key = new StateKey.Named(register.name());
          live.put(key, Objects.requireNonNull(reached.registers().get(key)));
        }
        int rank = rank(reached.label());
        (rank > rank(next.label()) ? now : later)
            .merge(
                rank, reached.withRegisters(live), (a, b) -> executor.join(List.of(a, b)).get(0));
      }
    }
    return new ArrayList<>(later.values());
  }

  @Override
  public int rank(String label) {
    return cuts.rank(label);
  }

  @Override
  public boolean isHeader(String label) {
    return cuts.labels().contains(label);
  }

  @Override
  public List<State> pass(List<State> entries) {
    arrivals.addAll(entries);
    return List.of();
  }
}
