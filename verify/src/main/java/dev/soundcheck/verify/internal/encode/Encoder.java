package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Runs a function symbolically, one loop-free stretch at a time, and adds what each does to one
 * {@link FunctionSummary}. The function must be valid, with nothing {@link
 * IrFunction#unmodelledForClaims()}. Any method may throw {@link TooLarge}.
 */
public final class Encoder {
  /** Watches the encoding, which visits the blocks of a stretch in reverse post-order. */
  public interface Listener {
    /** Tells of a result, phis included, and of when the instruction has been executed. */
    default void defined(Instruction instruction, Term guard, SymbolicValue value) {}

    /** Tells of an edge, and of when it is taken, before the phis of {@code to} are told of. */
    default void branched(String from, String to, Term guard) {}
  }

  private record Edge(String from, Term guard, Epoch epoch) {}

  private final Terms terms;
  private final CutPoints cuts;
  private final IrFunction function;
  private final FunctionSummary behaviour;
  private final InstructionEncoder instructions;
  private Listener listener = new Listener() {};

  public Encoder(Terms terms, CutPoints cuts, Environment world) {
    this.terms = terms;
    this.cuts = cuts;
    this.function = cuts.function();
    this.behaviour = new FunctionSummary(terms);
    this.instructions = new InstructionEncoder(terms, function, world, behaviour);
  }

  /** Does as {@link Interpreter#observingTwice}. */
  public Encoder observingTwice(boolean twice) {
    instructions.observeTwice(twice);
    return this;
  }

  /**
   * Makes one reading use a single choice for each undef lane, however many paths lead to it. That
   * leaves out behaviours, so it suits only a source whose refinement is to be proved.
   */
  public Encoder sharingChoices() {
    instructions.reader().shareChoices();
    return this;
  }

  public Encoder listening(Listener other) {
    listener = other;
    return this;
  }

  public FunctionSummary behaviour() {
    return behaviour;
  }

  /** Returns the state at the entry, having applied the parameters' attributes. */
  public State enter(List<SymbolicValue> arguments) {
    Map<String, SymbolicValue> registers = new LinkedHashMap<>();
    for (int i = 0; i < arguments.size(); i++) {
      Parameter parameter = function.parameters().get(i);
      if (parameter.type().isModelled()) {
        registers.put(parameter.name(), instructions.bind(parameter, arguments.get(i)));
      }
    }
    return new State(function.entry().label(), terms.bool(true), registers, Epoch.of(terms, 0));
  }

  /** Returns one of the values that {@code slot} may show, adding the choices that this makes. */
  public ValueTerms read(SymbolicValue slot, Term guard) {
    return instructions.reader().read(slot, guard, new Choice.Site(Choice.Purpose.RESULT, 0, 0));
  }

  /**
   * Runs from the entry or a cut point until every path has ended or come to a cut point.
   *
   * <p>One table of registers serves the whole stretch. A stretch only goes forward in reverse
   * post-order, so it never redefines a register that dominates its start.
   *
   * @return a state for each cut point that may be reached, in reverse post-order. Each keeps every
   *     register of {@code start} and of the stretch, though only those that dominate it mean
   *     anything.
   */
  public List<State> run(State start) {
    Map<String, SymbolicValue> registers = new LinkedHashMap<>(start.registers());
    Comparator<String> order = Comparator.comparingInt(cuts::rank);
    TreeMap<String, List<Edge>> pending = new TreeMap<>(order);
    TreeMap<String, List<Edge>> arrivals = new TreeMap<>(order);
    State state = start;
    while (true) {
      Block block = function.block(state.label());
      instructions.start(registers, state.guard(), state.epoch());
      for (Instruction instruction :
          block.instructions().subList(block.phis().size(), block.instructions().size())) {
        SymbolicValue value = instructions.execute(instruction);
        if (value != null && instruction.hasResult()) {
          registers.put(instruction.name(), value);
          listener.defined(instruction, instructions.guard(), value);
        }
      }
      for (Map.Entry<String, Term> edge : instructions.edges(block.terminator()).entrySet()) {
        if (!edge.getValue().isZero()) {
          listener.branched(block.label(), edge.getKey(), edge.getValue());
          (cuts.labels().contains(edge.getKey()) ? arrivals : pending)
              .computeIfAbsent(edge.getKey(), unused -> new ArrayList<>())
              .add(new Edge(block.label(), edge.getValue(), instructions.epoch()));
        }
      }
      Map.Entry<String, List<Edge>> next = pending.pollFirstEntry();
      if (next == null) {
        break;
      }
      state = join(next.getKey(), next.getValue(), registers);
    }
    List<State> reached = new ArrayList<>();
    arrivals.forEach(
        (label, edges) -> reached.add(join(label, edges, new LinkedHashMap<>(registers))));
    return reached;
  }

  /**
   * Runs each of the states in turn, merging those that meet, so that each cut point is left at
   * most once. Called again and again, this unrolls every loop.
   *
   * @return the states that remain
   */
  public List<State> advance(List<State> states) {
    Comparator<String> order = Comparator.comparingInt(cuts::rank);
    TreeMap<String, State> now = new TreeMap<>(order);
    TreeMap<String, State> later = new TreeMap<>(order);
    states.forEach(state -> now.put(state.label(), state));
    for (Map.Entry<String, State> next = now.pollFirstEntry();
        next != null;
        next = now.pollFirstEntry()) {
      for (State reached : run(next.getValue())) {
        Map<String, SymbolicValue> live = new LinkedHashMap<>();
        for (Register register : cuts.liveAt(reached.label())) {
          live.put(
              register.name(), Objects.requireNonNull(reached.registers().get(register.name())));
        }
        (order.compare(reached.label(), next.getKey()) > 0 ? now : later)
            .merge(
                reached.label(),
                new State(reached.label(), reached.guard(), live, reached.epoch()),
                (a, b) -> a.or(terms, b));
      }
    }
    return new ArrayList<>(later.values());
  }

  /** Enters a block along any of {@code edges}, and puts its phis in {@code registers}. */
  private State join(String label, List<Edge> edges, Map<String, SymbolicValue> registers) {
    Edge last = edges.get(edges.size() - 1);
    List<Edge> others = edges.subList(0, edges.size() - 1);
    Term guard = last.guard();
    Epoch epoch = last.epoch();
    for (Edge edge : others) {
      guard = terms.or(edge.guard(), guard);
      epoch = edge.epoch().orElse(terms, edge.guard(), epoch);
    }
    List<Instruction> phis = function.block(label).phis();
    List<SymbolicValue> values = new ArrayList<>();
    for (Instruction phi : phis) {
      SymbolicValue value = instructions.slot(phi.incoming(last.from()), registers);
      for (Edge edge : others) {
        value =
            SymbolicValue.merge(
                terms,
                edge.guard(),
                instructions.slot(phi.incoming(edge.from()), registers),
                value);
      }
      values.add(value);
    }
    for (int i = 0; i < phis.size(); i++) {
      registers.put(phis.get(i).name(), values.get(i));
      listener.defined(phis.get(i), guard, values.get(i));
    }
    return new State(label, guard, registers, epoch);
  }
}
