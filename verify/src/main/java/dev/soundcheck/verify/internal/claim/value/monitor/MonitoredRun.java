package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.interpret.Execution;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Oracle;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.acceleration.Accelerator;
import dev.soundcheck.verify.internal.claim.acceleration.JumpTracer;
import dev.soundcheck.verify.internal.claim.acceleration.Leap;
import dev.soundcheck.verify.internal.claim.value.scope.MemoryUndef;
import dev.soundcheck.verify.internal.claim.value.scope.RelaxedFloats;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One monitored execution.
 *
 * <p>A statement that is false at some point is violated only if the execution goes on to a defined
 * end, because later undefined behaviour would excuse it. A return, a call that may not return and
 * a repeated state are such ends. After one of the last two, the run continues for a few steps,
 * since an execution that returns makes a simpler witness.
 */
final class MonitoredRun implements Tracer {
  private static final int EXTRA_STEPS = 60;

  private final Monitor monitor;
  private final Scope scope;
  private final Oracle source;
  private final UnlistedMemory memory;
  private final Counters counters;
  private final RecordingOracle recorder;
  private final Interpreter interpreter;
  private final RegisterInspector inspector;
  private final StatementChecker checker;
  private final LassoDetector lassos;
  private final BitSet watched = new BitSet();
  private final Map<Integer, Failure> failures = new TreeMap<>();
  private final Map<Integer, End> ends = new HashMap<>();
  private final Accelerator accelerator;
  private final JumpTracer jumper = new JumpTracer(this);
  private final NavigableMap<Long, Leap> leaps = new TreeMap<>();
  private long steps;
  private long lastEnd;
  private long answersAtRepeat = -1;
  private boolean abandoned;

  /**
   * @param endless whether the failure is the infinite loop itself, so that no other end shows it
   */
  private record Failure(String what, long step, boolean endless) {}

  private record End(Supplier<Inputs> inputs, String text, long step) {}

  MonitoredRun(
      Monitor monitor,
      List<Constant> arguments,
      Oracle source,
      Set<Integer> wanted,
      Accelerator accelerator) {
    this.accelerator = accelerator;
    this.monitor = monitor;
    this.scope = monitor.scope();
    this.source = source;
    wanted.forEach(watched::set);
    counters = new Counters(scope.forest());
    memory = new UnlistedMemory(scope.function(), arguments, source.memory());
    recorder = new RecordingOracle(scope.function(), source, memory, arguments);
    interpreter = new Interpreter(scope.function(), arguments, recorder, jumper);
    inspector = new RegisterInspector(interpreter);
    checker = new StatementChecker(scope, inspector, counters);
    lassos = new LassoDetector(scope, monitor.controlRegisters(), interpreter, memory, counters);
  }

  /** Runs until the end, the limit, or {@code timeIsUp}, which is asked now and then. */
  MonitorResult run(long maxSteps, BooleanSupplier timeIsUp) {
    if (interpreter.outcome().isEmpty()) {
      scope.function().parameters().forEach(parameter -> checkValue(parameter.name()));
    }
    boolean cut = false;
    while (interpreter.outcome().isEmpty() && !abandoned && !isSatisfied() && !cut) {
      step();
      cut = steps >= maxSteps || (steps % 4096 == 0 && timeIsUp.getAsBoolean());
    }
    Outcome outcome = interpreter.outcome().orElse(null);
    if (outcome instanceof Outcome.Returned returned) {
      finish(
          "returns"
              + (returned.value().value().lanes().isEmpty()
                      || leaps.values().stream().anyMatch(leap -> !leap.forgotten().isEmpty())
                  ? ""
                  : " " + returned.value()));
    } else if (outcome instanceof Outcome.Stopped stopped) {
      Instruction last = stopped.instruction();
      if (last.opcode() == Opcode.TRAP) {
        if (Permissions.mayTrap(scope.function())) {
          finish("traps");
        }
      } else if (CallAccess.callsUnknown(last)
          && (recorder.lastEnding() == Reply.Ending.UNWINDS
              || GuidedOracle.mayDiverge(scope, last))) {
        finish(stopText(last, recorder.lastEnding()));
      }
    }
    Map<Integer, Violation> breaches = new TreeMap<>();
    Set<Integer> unfinished = new TreeSet<>();
    failures.forEach(
        (index, failure) -> {
          End end = ends.get(index);
          if (end == null) {
            unfinished.add(index);
          } else {
            breaches.put(index, violation(failure, end));
          }
        });
    boolean ended = outcome != null && !(outcome instanceof Outcome.Unfinished);
    boolean complete =
        ended
            && leaps.isEmpty()
            && !monitor.hasMemory()
            && recorder.nondeterministicAnswers() == 0
            && !inspector.metUndef();
    return new MonitorResult(
        breaches,
        unfinished,
        complete,
        ended && !(outcome instanceof Outcome.Undefined),
        cut && outcome == null,
        steps);
  }

  @Override
  public void computed(Instruction instruction, Constant value, String note) {}

  @Override
  public void branched(Block from, Block to) {
    check(monitor.sites().onEdge(from.label(), to.label()), checker::exit);
    counters.pass(from.label(), to.label());
  }

  private Violation violation(Failure failure, End end) {
    Map<Long, Leap> taken = new TreeMap<>(leaps.headMap(end.step, true));
    return new Violation(
        end.inputs.get(),
        failure.what,
        failure.step,
        end.text,
        end.step,
        inspector.metUndef(),
        taken);
  }

  private boolean isSatisfied() {
    return isSettled() && steps > lastEnd + EXTRA_STEPS;
  }

  private boolean isSettled() {
    return watched.isEmpty() && ends.size() == failures.size();
  }

  private void step() {
    Instruction instruction = interpreter.next();
    String from = interpreter.block().label();
    // The interpreter samples only two uses of undef, which cannot rule out undefined behaviour.
    for (Operand operand : monitor.strictOperands(instruction)) {
      if (operand instanceof Register ? stable(operand).isEmpty() : MemoryUndef.occursIn(operand)) {
        abandoned = true;
        return;
      }
    }
    if (instruction.opcode() == Opcode.FREEZE && source instanceof GuidedOracle guided) {
      guided.freezing(instruction, stable(instruction.operand(0)));
    } else if (instruction.opcode() == Opcode.STORE) {
      Operand stored = instruction.operand(0);
      memory.stored(instruction, stable(stored).orElse(Constant.undef(stored.type())));
    }
    if (instruction.detail() instanceof Detail.Access && source instanceof GuidedOracle guided) {
      pointer(instruction.operand(instruction.operands().size() - 1))
          .ifPresent(pointer -> guided.accessing(instruction, pointer));
    }
    recorder.running(instruction);
    int choices = recorder.choicesMade();
    if (RelaxedFloats.isRelaxed(scope.function(), instruction)) {
      recorder.relaxed(instruction);
    }
    steps++;
    interpreter.step();
    if (interpreter.outcome().isPresent()) {
      return;
    }
    // A load chooses at once only where undef is undefined behaviour, which two samples may miss.
    if (recorder.choicesMade() > choices
        && instruction.hasResult()
        && (instruction.opcode() == Opcode.LOAD || MemoryCall.of(instruction).isPresent())) {
      abandoned = true;
      return;
    }
    if (Permissions.mayInteract(scope.function(), instruction)) {
      lassos.noteProgress();
    }
    if (instruction.opcode() == Opcode.CALL && failures.size() > ends.size()) {
      offerStop(instruction);
    }
    if (instruction.isTerminator()) {
      entered(from, interpreter.block());
    } else if (instruction.hasResult()) {
      checkValue(instruction.name());
    }
  }

  private Optional<Constant> stable(Operand operand) {
    if (operand instanceof Constant constant) {
      return Optional.of(constant).filter(value -> !value.hasUndef());
    }
    return operand instanceof Register register
        ? interpreter.value(register.name())
        : Optional.empty();
  }

  /** Returns an address that is accessed, if that is known before the access runs. */
  private Optional<Lane.Bits> pointer(Operand operand) {
    return operand instanceof Register
        ? stable(operand).flatMap(value -> Pointers.in(value).stream().findFirst())
        : GuidedMemory.constantPointer(scope, operand, source.memory());
  }

  private boolean isRealisable() {
    // A pointer out of bounds is no guess unless its provenance was one.
    if (monitor.hasMemory()
        && recorder.isRealisable()
        && interpreter.run(0).guesses().stream()
            .anyMatch(guess -> guess != Execution.Guess.BOUNDS)) {
      recorder.guessed();
    }
    return recorder.isRealisable();
  }

  private void entered(String from, Block block) {
    Optional<Leap> leap = isSettled() ? Optional.empty() : accelerator.at(interpreter, steps);
    leap.ifPresent(this::jump);
    check(
        monitor.sites().atHeader(block.label()),
        bound -> checker.iteration((Statement.Backedges) bound));
    block.phis().forEach(phi -> checkValue(phi.name()));
    if (leap.isPresent()
        || !scope.flow().isRetreating(from, block.label())
        || !lassos.closesCycle()) {
      return;
    }
    if (!lassos.isAllowed()) {
      // With no nondeterministic answer since the last repeat, the cycle cannot be left.
      abandoned = answersAtRepeat == recorder.nondeterministicAnswers() && watched.isEmpty();
      answersAtRepeat = recorder.nondeterministicAnswers();
      return;
    }
    if (!watched.isEmpty()) {
      for (Loop loop : lassos.endless()) {
        check(
            monitor.sites().atHeader(loop.header()),
            bound -> checker.forEver((Statement.Backedges) bound),
            true);
      }
    }
    if (failures.size() > ends.size()) {
      RecordingOracle.Mark mark = recorder.mark();
      offer(
          new End(
              () -> recorder.inputs(mark),
              "repeats for ever from " + Names.local(block.label()),
              steps));
    }
  }

  private void jump(Leap leap) {
    lassos.restart();
    jumper.take(leap);
    leaps.put(steps, leap);
    counters.skip(leap.header(), leap.iterations());
    checker.jumped();
  }

  private void offerStop(Instruction call) {
    if (CallAccess.callsUnknown(call) && recorder.wasFree(call)) {
      RecordingOracle.Mark mark = recorder.mark();
      GuidedOracle.stopping(scope, call)
          .ifPresent(
              ending ->
                  offer(
                      new End(
                          () -> recorder.stopped(mark, call, ending),
                          stopText(call, ending),
                          steps)));
    }
  }

  private static String stopText(Instruction call, Reply.Ending ending) {
    return "ends in "
        + Names.global(call.call().callee().name())
        + (ending == Reply.Ending.UNWINDS ? ", which unwinds" : ", which does not return");
  }

  private void offer(End end) {
    if (isRealisable()) {
      failures.keySet().forEach(index -> ends.putIfAbsent(index, end));
      lastEnd = steps;
    }
  }

  private void finish(String text) {
    if (isRealisable()) {
      failures.forEach(
          (index, failure) ->
              ends.computeIfPresent(
                  index,
                  (unused, end) -> failure.endless || steps > end.step + EXTRA_STEPS ? end : null));
      offer(new End(() -> recorder.inputs(recorder.mark()), text, steps));
    }
  }

  private void checkValue(String name) {
    check(monitor.sites().whenComputed(name), checker::value);
  }

  private void check(List<Integer> indices, Function<Statement, @Nullable String> test) {
    check(indices, test, false);
  }

  private void check(
      List<Integer> indices, Function<Statement, @Nullable String> test, boolean endless) {
    for (int index : indices) {
      String what = watched.get(index) ? test.apply(monitor.statements().get(index)) : null;
      if (what != null) {
        watched.clear(index);
        failures.put(index, new Failure(what, steps, endless));
        if (watched.isEmpty() && source instanceof GuidedOracle guided) {
          guided.stopRepeating();
        }
      }
    }
  }
}
