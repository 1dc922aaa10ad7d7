package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.claim.value.scope.Sites;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.encode.Instrumentation;
import dev.soundcheck.verify.internal.encode.LoopPolicy;
import dev.soundcheck.verify.internal.encode.State;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.encode.SymbolicExecutor;
import dev.soundcheck.verify.internal.encode.SymbolicValue;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Generates verification conditions: it instruments a symbolic execution with ghost variables, and
 * with an {@link AssertionPoint} wherever a goal is checked. A subclass is the policy for loops.
 */
abstract class VcGenerator implements LoopPolicy, Instrumentation, Frame {
  /** How many instructions one generator may encode. */
  private static final int MOST_INSTRUCTIONS = 100_000;

  /** The states that end one iteration of a region: on its back edges, and on its exits. */
  record Flow(List<State> backs, List<State> exits) {}

  /** What a call, a load or a freeze yields, and when it runs. */
  record Input(String name, Term reach, ValueTerms value) {}

  final List<AssertionPoint> points = new ArrayList<>();
  final List<Input> inputs = new ArrayList<>();
  final VcContext context;
  final Terms terms;
  final SymbolicExecutor executor;

  private final boolean assumes;
  private String block = "";
  private int instructions;

  /**
   * Prepares a generator.
   *
   * @param assumes whether to assume, after each assertion point, a placeholder for the goals
   *     there. Each register may then be set only once, as candidate invariants are evaluated
   *     later.
   */
  VcGenerator(VcContext context, boolean assumes) {
    this.context = context;
    this.terms = context.terms;
    this.assumes = assumes;
    this.executor =
        SymbolicExecutor.abstracting(terms, context.scope.function(), context.memory, this, this);
  }

  /** Takes the states that enter a loop to the states that leave it. */
  abstract List<State> pass(Region loop, List<State> entries);

  @Override
  public final List<State> pass(List<State> entries) {
    return pass(Objects.requireNonNull(context.loops.get(entries.get(0).label())), entries);
  }

  @Override
  public final int rank(String label) {
    return context.whole.rank(label);
  }

  @Override
  public final boolean isHeader(String label) {
    return context.loops.containsKey(label);
  }

  @Override
  public final ValueTerms get(StateKey key) {
    return (ValueTerms) Objects.requireNonNull(executor.get(key), key::toString);
  }

  /** Returns the values at the start of a block, whatever its ghost variables are set to later. */
  final Frame at(State state) {
    return key -> state.registers().containsKey(key) ? state.value(key) : get(key);
  }

  /** Returns when the execution returns, traps or ends in a call, with nothing undefined. */
  final Term ends() {
    return terms.or(executor.summary().returns(), executor.summary().stops());
  }

  final int instructions() {
    return instructions;
  }

  /** Executes the whole function. */
  final void fromEntry() {
    State entry = executor.enter(context.arguments);
    executor.assume(context.memory.globalsArePlaced());
    block = entry.label();
    List<Integer> claims = new ArrayList<>();
    for (Parameter parameter : context.scope.function().parameters()) {
      claims.addAll(context.sites.whenComputed(parameter.name()));
    }
    check(broken(claims, claim -> context.encoder.brokenByValue(claim, this)), List.of(), this);
    iterate(context.whole, List.of(entry.withGuard(executor.guard(), entry.selector())));
  }

  /** Executes one iteration of a region, from states at its headers. */
  final Flow iterate(Region region, List<State> starts) {
    forgetAccesses();
    return resume(region, executor.step(starts));
  }

  /** Executes the rest of an iteration of a region. */
  final Flow resume(Region region, List<State> states) {
    Flow flow = new Flow(new ArrayList<>(), new ArrayList<>());
    Predicate<String> isBack = region.headers()::contains;
    for (State end : executor.run(states, isBack.negate().and(region.blocks()::contains))) {
      (isBack.test(end.label()) ? flow.backs : flow.exits).add(end);
    }
    forgetAccesses();
    return flow;
  }

  /**
   * Two accesses conflict only within one execution, and encoded iterations may belong to others.
   */
  private void forgetAccesses() {
    MemoryFrame frame = context.memory.frame();
    if (frame != null) {
      frame.log().forgetAccesses();
    }
  }

  @Override
  public final void entered(State state) {
    block = state.label();
    Block code = context.scope.function().block(block);
    instructions += code.instructions().size();
    if (instructions > MOST_INSTRUCTIONS) {
      throw new TooLong();
    }
    Frame atStart = at(state);
    Map<Goal, Term> claimed =
        broken(
            context.sites.atHeader(block),
            bound -> context.encoder.brokenByIteration((Statement.Backedges) bound, atStart));
    code.phis().forEach(phi -> claimed.putAll(computed(phi.name())));
    check(claimed, assumes ? context.invariants.at(block) : List.of(), atStart);
  }

  @Override
  public final SymbolicValue used(Instruction user, int index, SymbolicValue value) {
    return context.undefs.use(user, index, this);
  }

  @Override
  public final void executed(Instruction instruction) {
    executor.assume(context.undefs.agreement(instruction, this));
    if (!instruction.hasResult()) {
      return;
    }
    String name = instruction.name();
    boolean isInput =
        instruction.opcode() == Opcode.FREEZE
            || instruction.opcode() == Opcode.LOAD
            || Rereads.isExternal(instruction);
    if (context.slices) {
      context.noteOrigin(name, get(name), isInput || instruction.opcode() == Opcode.ALLOCA);
    }
    if (isInput) {
      inputs.add(new Input(name, executor.guard(), get(name)));
    }
    executor.set(new StateKey.Named(name), context.undefs.result(instruction, get(name)));
    check(computed(name), List.of(), this);
  }

  @Override
  public final void branched(String from, String to, Map<StateKey, SymbolicValue> passed) {
    check(broken(context.sites.onEdge(from, to), this::brokenOnExit), List.of(), this);
    Ghosts ghosts = context.ghosts;
    boolean back =
        context.scope.forest().headedBy(to).filter(loop -> loop.contains(from)).isPresent();
    for (StateKey ghost : ghosts.of(to)) {
      passed.put(ghost, back ? ghosts.next(ghost, this) : ghosts.initial(ghost, this));
    }
    ghosts
        .carriedInto(to)
        .forEach(
            (previous, loop) -> {
              Type type = context.scope.register(previous.name()).orElseThrow().type();
              passed.put(
                  previous,
                  loop.contains(from)
                      ? get(previous)
                      : ValueTerms.of(terms, Constant.poison(type)));
            });
  }

  /** Returns when the statements about a register are false, and updates its previous value. */
  private Map<Goal, Term> computed(String name) {
    Map<Goal, Term> claimed =
        broken(
            context.sites.whenComputed(name), claim -> context.encoder.brokenByValue(claim, this));
    if (context.ghosts.remembers(name)) {
      executor.set(new Ghost.Previous(name), get(name));
    }
    return claimed;
  }

  private Term brokenOnExit(Statement claim) {
    return Sites.isOnExit(claim)
        ? context.encoder.brokenByValue(claim, this)
        : context.encoder.brokenByExit(claim, this);
  }

  private Map<Goal, Term> broken(List<Integer> claims, Function<Statement, Term> falsity) {
    Map<Goal, Term> claimed = new LinkedHashMap<>();
    claims.forEach(
        index ->
            claimed.put(context.claims.get(index), falsity.apply(context.statements.get(index))));
    return claimed;
  }

  /** Asserts goals, and then assumes them: an induction hypothesis holds only after its point. */
  private void check(Map<Goal, Term> claimed, List<Goal> invariants, Frame frame) {
    if (claimed.isEmpty() && invariants.isEmpty()) {
      return;
    }
    AssertionPoint point = new AssertionPoint(block, executor.guard(), claimed, invariants, frame);
    points.add(point);
    if (assumes) {
      executor.assume(context.placeholder(view -> view.assumedAt(point)));
    }
  }
}
