package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Observation;
import dev.soundcheck.interpret.Oracle;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.verify.internal.claim.refinement.query.CalleeEnumerator.Callee;
import dev.soundcheck.verify.internal.claim.refinement.query.CalleeEnumerator.Memory;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Runs a function for {@link BruteForce}, once for each sequence of undef and freeze choices. */
final class BruteForceRun implements Oracle {
  private static final int MOST_STEPS = 500;
  private static final int MOST_EFFECTS = 8;

  enum Ending {
    RETURNS,
    TRAPS,
    UNWINDS,
    STAYS_IN_CALL,
    LOOPS_FOR_EVER,
    UNDEFINED,
    CUT_SHORT
  }

  /** A call with side effects, or the return, with the value that it shows. */
  record Event(String name, Observation value) {
    boolean isRefinedBy(Event target) {
      return name.equals(target.name) && value.isRefinedBy(target.value);
    }
  }

  /** All that can be seen of one run. */
  record Behaviour(List<Event> events, Ending ending) {
    boolean isRefinedBy(Behaviour target) {
      return ending == Ending.UNDEFINED
          || (ending == target.ending
              && events.size() == target.events.size()
              && IntStream.range(0, events.size())
                  .allMatch(i -> events.get(i).isRefinedBy(target.events.get(i))));
    }
  }

  private final IrFunction function;
  private final CalleeEnumerator callees;
  private final List<Event> events = new ArrayList<>();
  private final List<Integer> picks = new ArrayList<>();
  private final List<Integer> counts = new ArrayList<>();
  private Optional<Reply> lastReply = Optional.empty();
  private boolean calleeIsUndefined;
  private int steps;

  BruteForceRun(IrFunction function, CalleeEnumerator callees) {
    this.function = function;
    this.callees = callees;
  }

  /** Runs with the current choices. A run loops for ever once it comes back to a state. */
  Behaviour run(List<Constant> arguments, boolean observeTwice) {
    events.clear();
    counts.clear();
    calleeIsUndefined = false;
    Interpreter interpreter =
        new Interpreter(function, arguments, this, Tracer.NONE).observingTwice(observeTwice);
    Set<List<Object>> states = new HashSet<>();
    for (steps = 0; interpreter.outcome().isEmpty() && !calleeIsUndefined; steps++) {
      if (steps() >= MOST_STEPS || events.size() > MOST_EFFECTS) {
        return ended(Ending.CUT_SHORT);
      }
      boolean branches = interpreter.next().labels().size() > 1;
      interpreter.step();
      if (branches
          && interpreter.outcome().isEmpty()
          && state(interpreter).filter(state -> !states.add(state)).isPresent()) {
        FunctionAttributes attributes = function.declaration().attributes();
        boolean mustEnd =
            attributes.has(FunctionAttribute.MUSTPROGRESS)
                || attributes.has(FunctionAttribute.WILLRETURN);
        return ended(mustEnd ? Ending.UNDEFINED : Ending.LOOPS_FOR_EVER);
      }
    }
    return ended(calleeIsUndefined ? Ending.UNDEFINED : ending(interpreter.outcome().get()));
  }

  /** Returns how many instructions and choices the last run took. */
  int steps() {
    return steps + counts.size();
  }

  /** Moves to the next sequence of choices, unless the last run made the final one. */
  boolean advance() {
    for (int last = counts.size() - 1; last >= 0; last--) {
      int next = picks.remove(last) + 1;
      if (next < counts.get(last)) {
        picks.add(next);
        return true;
      }
    }
    return false;
  }

  @Override
  public BigInteger choose(BigInteger count) {
    if (picks.size() == counts.size()) {
      picks.add(0);
    }
    counts.add(count.intValueExact());
    return BigInteger.valueOf(picks.get(counts.size() - 1));
  }

  @Override
  public Reply call(CallEvent call) {
    Callee callee = Callee.named(call.callee());
    lastReply = callees.reply(callee, events.size(), call.values().get(0));
    if (callee.memory == Memory.WRITES) {
      events.add(new Event(call.callee(), call.arguments().get(0)));
    }
    calleeIsUndefined = lastReply.isEmpty();
    return lastReply.orElse(new Reply(Reply.Ending.DIVERGES, Constant.VOID));
  }

  @Override
  public Constant load(Instruction load) {
    throw new AssertionError("brute force has no memory");
  }

  /** Returns what decides the rest of the run, or nothing while a register depends on undef. */
  private Optional<List<Object>> state(Interpreter interpreter) {
    List<Object> state = new ArrayList<>(List.of(interpreter.block().label(), events.size()));
    for (Instruction instruction : function.instructions()) {
      Optional<Constant> value = interpreter.value(instruction.name());
      if (value.isEmpty() && interpreter.isSet(instruction.name())) {
        return Optional.empty();
      }
      state.add(value);
    }
    return Optional.of(state);
  }

  private Ending ending(Outcome outcome) {
    if (outcome instanceof Outcome.Returned returned) {
      events.add(new Event("ret", returned.value()));
      return Ending.RETURNS;
    }
    if (outcome instanceof Outcome.Stopped stopped) {
      if (stopped.instruction().opcode() == Opcode.TRAP) {
        return Ending.TRAPS;
      }
      return lastReply.get().ending() == Reply.Ending.UNWINDS
          ? Ending.UNWINDS
          : Ending.STAYS_IN_CALL;
    }
    return outcome instanceof Outcome.Undefined ? Ending.UNDEFINED : Ending.CUT_SHORT;
  }

  private Behaviour ended(Ending ending) {
    return new Behaviour(List.copyOf(events), ending);
  }
}
