package dev.soundcheck.verify.internal.claim.acceleration;

import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.Environment;
import dev.soundcheck.verify.internal.encode.Epoch;
import dev.soundcheck.verify.internal.encode.Instrumentation;
import dev.soundcheck.verify.internal.encode.LoopPolicy;
import dev.soundcheck.verify.internal.encode.State;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.encode.SymbolicExecutor;
import dev.soundcheck.verify.internal.encode.SymbolicValue;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One iteration of a natural loop, encoded exactly. The registers from before the loop hold what a
 * running interpreter holds. Each call returns, with the result that its instruction had last, or
 * with zero if it has not run.
 */
final class SymbolicIteration implements LoopPolicy, Instrumentation {
  /** How many blocks may be encoded, with the inner loops unrolled. */
  private static final int MOST_BLOCKS = 1000;

  private final Terms terms;
  private final AcceleratedLoop loop;
  private final Interpreter interpreter;
  private final Model first;
  private final SymbolicExecutor executor;
  private final List<State> backs;
  private int blocks;

  /**
   * Encodes the iteration.
   *
   * @param live the registers that are live at the header, its phis among them
   * @param first an assignment to their variables. An inner loop is unrolled as often as it runs
   *     there, and an iteration in which it runs otherwise does not {@link #goesOn go on}.
   */
  SymbolicIteration(
      Terms terms,
      AcceleratedLoop loop,
      Interpreter interpreter,
      Map<String, ValueTerms> live,
      Model first) {
    this.terms = terms;
    this.loop = loop;
    this.interpreter = interpreter;
    this.first = first;
    this.executor =
        new SymbolicExecutor(
            terms, loop.cuts().function(), new Environment(terms, List.of()), this, this);
    Map<StateKey, SymbolicValue> registers = new LinkedHashMap<>();
    live.forEach((name, value) -> registers.put(new StateKey.Named(name), value));
    Term always = terms.bool(true);
    List<State> start =
        List.of(new State(loop.header(), always, always, registers, Epoch.of(terms, 0)));
    this.backs =
        once(loop.loop(), start).stream().filter(end -> end.label().equals(loop.header())).toList();
  }

  /** Returns when the iteration takes a back edge, with no undefined behaviour. */
  Term goesOn() {
    return terms.and(State.guardOf(terms, backs), terms.not(executor.summary().isUndefined()));
  }

  /** Returns what a phi of the header gets on the back edge, unless that may be undef. */
  Optional<ValueTerms> next(String phi) {
    ValueTerms merged = null;
    for (State back : backs) {
      if (!(back.registers().get(new StateKey.Named(phi)) instanceof ValueTerms value)) {
        return Optional.empty();
      }
      merged = merged == null ? value : value.orElse(terms, back.guard(), merged);
    }
    return Optional.ofNullable(merged);
  }

  /** Returns what a register holds at the end of the iteration, if it is set and is not undef. */
  Optional<ValueTerms> value(String name) {
    return executor.get(new StateKey.Named(name)) instanceof ValueTerms value
        ? Optional.of(value)
        : Optional.empty();
  }

  List<CallTerms> calls() {
    return executor.summary().calls();
  }

  /** Returns what the callee returns at each execution of a call. */
  Constant reply(Instruction call) {
    return lastResult(call)
        .orElseGet(() -> call.hasResult() ? Constant.of(call.type(), 0) : Constant.VOID);
  }

  private Optional<Constant> lastResult(Instruction call) {
    return call.hasResult() && call.call().returnedArgument().isEmpty()
        ? interpreter.value(call.name())
        : Optional.empty();
  }

  /** The last result has passed the call's attributes once, so it passes them unchanged again. */
  @Override
  public void executed(Instruction instruction) {
    if (CallAccess.callsUnknown(instruction)) {
      lastResult(instruction)
          .ifPresent(
              result ->
                  executor.set(
                      new StateKey.Named(instruction.name()), ValueTerms.of(terms, result)));
    }
  }

  @Override
  public void entered(State state) {
    if (++blocks > MOST_BLOCKS) {
      throw new TooLarge();
    }
  }

  @Override
  public int rank(String label) {
    return loop.cuts().rank(label);
  }

  @Override
  public boolean isHeader(String label) {
    return loop.cuts().labels().contains(label);
  }

  /**
   * Keeps only the exits from one iteration of an inner loop. So no register that a waiting state
   * reads is set again.
   */
  @Override
  public List<State> pass(List<State> entries) {
    Loop inner = loop.forest().headedBy(entries.get(0).label()).orElseThrow();
    List<State> starts = entries;
    while (true) {
      Map<Boolean, List<State>> ends =
          once(inner, starts).stream()
              .collect(Collectors.partitioningBy(end -> end.label().equals(inner.header())));
      starts = Objects.requireNonNull(ends.get(true));
      if (!first.holds(State.guardOf(terms, starts))) {
        return Objects.requireNonNull(ends.get(false));
      }
    }
  }

  /** Runs from a loop's header to its back edges and exits. */
  private List<State> once(Loop natural, List<State> starts) {
    return executor.run(
        executor.step(starts), label -> natural.contains(label) && !label.equals(natural.header()));
  }
}
