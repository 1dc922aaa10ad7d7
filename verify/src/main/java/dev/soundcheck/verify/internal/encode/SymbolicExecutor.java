package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.verify.internal.encode.memory.MemoryState;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Executes all paths of a function at once, merging the states that meet at a block, and adds what
 * they do to one {@link FunctionSummary}. Loops are left to a {@link LoopPolicy}. The function must
 * be valid, with nothing {@link IrFunction#unmodelledForClaims()}. Any method may throw {@link
 * TooLarge}.
 *
 * <p>One table of registers serves all paths. That is right in SSA form, as blocks are executed in
 * topological order: no register is redefined while a waiting state can still read it.
 */
public final class SymbolicExecutor {
  private final Terms terms;
  private final IrFunction function;
  private final LoopPolicy policy;
  private final Instrumentation instrumentation;
  private final FunctionSummary summary;
  private final InstructionEncoder instructions;
  private final Map<StateKey, SymbolicValue> registers = new LinkedHashMap<>();
  private @Nullable SymbolicExecutor parent;

  /**
   * Prepares an executor.
   *
   * @param environment what callees and loads answer, or null to over-approximate the executions
   *     without undefined behaviour, as {@link InstructionEncoder} describes
   */
  public SymbolicExecutor(
      Terms terms,
      IrFunction function,
      @Nullable Environment environment,
      LoopPolicy policy,
      Instrumentation instrumentation) {
    this(terms, function, environment, null, policy, instrumentation);
  }

  /** Prepares an executor that over-approximates a function which may have pointers. */
  public static SymbolicExecutor abstracting(
      Terms terms,
      IrFunction function,
      Abstraction abstraction,
      LoopPolicy policy,
      Instrumentation instrumentation) {
    return new SymbolicExecutor(terms, function, null, abstraction, policy, instrumentation);
  }

  private SymbolicExecutor(
      Terms terms,
      IrFunction function,
      @Nullable Environment environment,
      @Nullable Abstraction abstraction,
      LoopPolicy policy,
      Instrumentation instrumentation) {
    this.terms = terms;
    this.function = function;
    this.policy = policy;
    this.instrumentation = instrumentation;
    this.summary = new FunctionSummary(terms);
    this.instructions =
        new InstructionEncoder(
            terms,
            function,
            environment,
            abstraction,
            summary,
            register -> get(new StateKey.Named(register.name())),
            instrumentation);
  }

  public FunctionSummary summary() {
    return summary;
  }

  InstructionEncoder instructions() {
    return instructions;
  }

  /** Makes the registers that this executor has not set those of {@code other}. */
  public void inherit(SymbolicExecutor other) {
    parent = other;
  }

  /** Returns the value that a register or ghost variable was given last, if it was given one. */
  public @Nullable SymbolicValue get(StateKey key) {
    SymbolicValue value = registers.get(key);
    return value == null && parent != null ? parent.get(key) : value;
  }

  public void set(StateKey key, SymbolicValue value) {
    registers.put(key, value);
  }

  /** Returns every value that was set, and forgets them. */
  Map<StateKey, SymbolicValue> takeRegisters() {
    Map<StateKey, SymbolicValue> taken = new LinkedHashMap<>(registers);
    registers.clear();
    return taken;
  }

  /** Returns when an execution gets to the instruction or edge that is being encoded. */
  public Term guard() {
    return instructions.guard();
  }

  /** Drops the executions in which {@code condition} is false at this instruction or edge. */
  public void assume(Term condition) {
    instructions.continueIf(condition);
  }

  /** Returns the state at the entry, having applied the parameters' attributes. */
  public State enter(List<? extends SymbolicValue> arguments) {
    Map<StateKey, SymbolicValue> bound = new LinkedHashMap<>();
    instructions.start(terms.bool(true), Epoch.of(terms, 0), MemoryState.INITIAL);
    for (int i = 0; i < arguments.size(); i++) {
      Parameter parameter = function.parameters().get(i);
      if (parameter.type().isModelled()) {
        bound.put(
            new StateKey.Named(parameter.name()), instructions.bind(parameter, arguments.get(i)));
      }
    }
    registers.putAll(bound);
    return new State(
        function.entry().label(),
        guard(),
        terms.bool(true),
        bound,
        instructions.epoch(),
        instructions.memory());
  }

  /** Executes the block of each state, even a loop's header, and returns their successors. */
  public List<State> step(List<State> states) {
    List<State> successors = new ArrayList<>();
    join(states).forEach(state -> execute(state, successors));
    return successors;
  }

  /**
   * Runs until every path has ended, or has come to a block that is not {@code within}.
   *
   * @return the states at such blocks, not merged
   */
  public List<State> run(List<State> states, Predicate<String> within) {
    TreeMap<Integer, List<State>> waiting = new TreeMap<>();
    List<State> outside = new ArrayList<>();
    List<State> next = states;
    while (true) {
      for (State state : next) {
        (within.test(state.label())
                ? waiting.computeIfAbsent(policy.rank(state.label()), unused -> new ArrayList<>())
                : outside)
            .add(state);
      }
      if (waiting.isEmpty()) {
        return outside;
      }
      next = waiting.pollFirstEntry().getValue();
      next = policy.isHeader(next.get(0).label()) ? policy.pass(join(next)) : step(phis(next));
    }
  }

  /** Returns one state for each block among {@code states}. */
  List<State> join(List<State> states) {
    if (states.size() == 1) {
      return states;
    }
    Map<String, List<State>> byLabel = new LinkedHashMap<>();
    states.forEach(
        state -> byLabel.computeIfAbsent(state.label(), unused -> new ArrayList<>()).add(state));
    return byLabel.values().stream().map(meeting -> State.merge(terms, meeting)).toList();
  }

  /** Joins states, and adds the values of their phis to the summary. */
  List<State> phis(List<State> states) {
    List<State> joined = join(states);
    joined.forEach(state -> state.registers().values().forEach(summary::defined));
    return joined;
  }

  private void execute(State state, List<State> successors) {
    Block block = function.block(state.label());
    registers.putAll(state.registers());
    instructions.start(state.guard(), state.epoch(), state.memory());
    instrumentation.entered(state);
    for (Instruction instruction :
        block.instructions().subList(block.phis().size(), block.instructions().size())) {
      SymbolicValue value = instructions.execute(instruction);
      if (value != null && instruction.hasResult()) {
        registers.put(new StateKey.Named(instruction.name()), value);
        summary.defined(value);
      }
      instrumentation.executed(instruction);
    }
    Map<String, Term> conditions = instructions.successors(block.terminator());
    Term atEnd = guard();
    Epoch epoch = instructions.epoch();
    MemoryState memory = instructions.memory();
    conditions.forEach(
        (to, condition) -> {
          instructions.start(terms.and(atEnd, condition), epoch, memory);
          if (guard().isZero()) {
            return;
          }
          Map<StateKey, SymbolicValue> passed = new LinkedHashMap<>();
          for (Instruction phi : function.block(to).phis()) {
            passed.put(
                new StateKey.Named(phi.name()),
                instructions.held(
                    instructions.underFlags(
                        phi,
                        instructions.use(phi, phi.labels().indexOf(block.label())),
                        List.of())));
          }
          instrumentation.branched(block.label(), to, passed);
          Term selector = instructions.isExact() ? guard() : terms.and(state.selector(), condition);
          successors.add(new State(to, guard(), selector, passed, epoch, memory));
        });
  }
}
