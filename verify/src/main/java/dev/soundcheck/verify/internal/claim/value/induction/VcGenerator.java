package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.claim.value.scope.Sites;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.encode.InstructionSummary;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Follows all paths through a part of a function at once, and notes what it meets. A {@link Policy}
 * decides what becomes of the loops in that part.
 */
final class VcGenerator {
  /** How many instructions one walk may encode. */
  private static final int MOST_INSTRUCTIONS = 100_000;

  /** Takes a walk from the edges that enter a region to those that leave it. */
  interface Policy {
    List<Edge> pass(VcGenerator walker, Region region, List<Edge> entries);
  }

  /** The edges that end one iteration of a region. */
  record Flow(List<Edge> backs, List<Edge> exits) {}

  /** What a call, a load or a freeze yields, and when it runs. */
  record Input(String name, Term reach, ValueTerms value) {}

  final List<AssertionPoint> points = new ArrayList<>();
  final List<HavockedIteration> visits = new ArrayList<>();
  final List<Input> inputs = new ArrayList<>();
  final Map<Key, ValueTerms> table;
  final VcContext context;

  private final Terms terms;
  private final Policy policy;
  private final boolean assumes;
  private Term ends;
  private Term reach;
  private int instructions;

  /**
   * Prepares a walk.
   *
   * @param assumes whether to leave placeholders for goals at each point. The walk must then set
   *     each register only once, as guesses are evaluated later.
   */
  VcGenerator(VcContext context, Map<Key, ValueTerms> table, Policy policy, boolean assumes) {
    this.context = context;
    this.terms = context.terms;
    this.table = new HashMap<>(table);
    this.policy = policy;
    this.assumes = assumes;
    this.ends = terms.bool(false);
    this.reach = terms.bool(true);
  }

  /** Returns when the execution returns, traps or ends in a call, with nothing undefined. */
  Term ends() {
    return ends;
  }

  int instructions() {
    return instructions;
  }

  /** Walks the whole function. */
  void fromEntry() {
    IrFunction function = context.scope.function();
    List<Integer> claims = new ArrayList<>();
    for (Parameter parameter : function.parameters()) {
      ValueTerms argument = context.arguments.get(parameter.name());
      if (argument != null) {
        InstructionSummary step = InstructionSummary.binding(terms, function, parameter, argument);
        reach = terms.and(reach, terms.not(step.undefined()));
        table.put(new Key.Named(parameter.name()), Objects.requireNonNull(step.value()));
        claims.addAll(context.sites.whenComputed(parameter.name()));
      }
    }
    String entry = function.entry().label();
    Frame frame = frame(Map.of());
    check(
        entry,
        broken(claims, claim -> context.meaning.brokenByValue(claim, frame)),
        List.of(),
        frame);
    iterate(context.whole, List.of(new Edge(entry, terms.bool(true), reach, Map.of())));
  }

  /** Walks one iteration of a region, from edges to its headers. */
  Flow iterate(Region region, List<Edge> starts) {
    Map<String, List<Edge>> pending = new HashMap<>();
    starts.forEach(
        edge -> pending.computeIfAbsent(edge.to(), unused -> new ArrayList<>()).add(edge));
    return walk(region, pending, List.of());
  }

  /** Walks the rest of an iteration of a region, from edges that leave one of its parts. */
  Flow resume(Region region, List<Edge> edges) {
    return walk(region, new HashMap<>(), edges);
  }

  private Flow walk(Region region, Map<String, List<Edge>> pending, List<Edge> given) {
    Flow flow = new Flow(new ArrayList<>(), new ArrayList<>());
    Consumer<Edge> route =
        edge -> {
          if (region.headers().contains(edge.to())) {
            flow.backs.add(edge);
          } else if (region.blocks().contains(edge.to())) {
            pending.computeIfAbsent(edge.to(), unused -> new ArrayList<>()).add(edge);
          } else {
            flow.exits.add(edge);
          }
        };
    given.forEach(route);
    for (Region.Part part : region.parts()) {
      Region inner = part.inner();
      List<Edge> entries = new ArrayList<>();
      for (String label : inner == null ? List.of(part.label()) : inner.headers()) {
        List<Edge> edges = pending.remove(label);
        if (edges != null) {
          entries.add(Edge.any(terms, edges));
        }
      }
      if (!entries.isEmpty()) {
        (inner == null ? block(entries.get(0)) : policy.pass(this, inner, entries)).forEach(route);
      }
    }
    return flow;
  }

  private List<Edge> block(Edge arrival) {
    Block block = context.scope.function().block(arrival.to());
    instructions += block.instructions().size();
    if (instructions > MOST_INSTRUCTIONS) {
      throw new TooLong();
    }
    Map<Key, ValueTerms> carried = new HashMap<>();
    arrival
        .values()
        .forEach((key, value) -> (key instanceof Key.Previous ? carried : table).put(key, value));
    reach = arrival.reach();
    Frame atStart = frame(arrival.values());
    Map<Goal, Term> claimed =
        broken(
            context.sites.atHeader(block.label()),
            bound -> context.meaning.brokenByIteration((Statement.Backedges) bound, atStart));
    for (Instruction phi : block.phis()) {
      claimed.putAll(computed(phi.name(), carried));
    }
    check(block.label(), claimed, assumes ? context.guesses.at(block.label()) : List.of(), atStart);
    Frame frame = frame(carried);
    Map<String, Term> successors = Map.of();
    for (Instruction instruction :
        block.instructions().subList(block.phis().size(), block.instructions().size())) {
      successors = execute(instruction, frame);
      if (instruction.hasResult()) {
        check(block.label(), computed(instruction.name(), carried), List.of(), frame);
      }
    }
    List<Edge> edges = new ArrayList<>();
    Term atEnd = reach;
    successors.forEach(
        (to, condition) -> {
          reach = terms.and(atEnd, condition);
          if (!reach.isZero()) {
            check(
                block.label(),
                broken(
                    context.sites.onEdge(block.label(), to), claim -> brokenOnExit(claim, frame)),
                List.of(),
                frame);
            edges.add(
                new Edge(
                    to,
                    terms.and(arrival.guard(), condition),
                    reach,
                    passed(block.label(), to, frame)));
          }
        });
    return edges;
  }

  private Map<String, Term> execute(Instruction instruction, Frame frame) {
    InstructionSummary step =
        InstructionSummary.of(
            terms,
            context.scope.function(),
            instruction,
            index -> context.undefs.use(instruction, index, frame));
    reach =
        terms.and(
            reach,
            terms.and(terms.not(step.undefined()), context.undefs.agreement(instruction, frame)));
    ends = terms.or(ends, terms.and(reach, step.ends()));
    reach = terms.and(reach, terms.not(step.ends()));
    if (step.value() != null) {
      table.put(
          new Key.Named(instruction.name()), context.undefs.result(instruction, step.value()));
      if (instruction.opcode() == Opcode.FREEZE
          || instruction.opcode() == Opcode.LOAD
          || Rereads.isExternal(instruction)) {
        inputs.add(new Input(instruction.name(), reach, step.value()));
      }
    }
    return step.successors();
  }

  /** Returns when the statements about a register are false, and remembers it for the next time. */
  private Map<Goal, Term> computed(String name, Map<Key, ValueTerms> carried) {
    Frame frame = frame(carried);
    Map<Goal, Term> claimed =
        broken(
            context.sites.whenComputed(name), claim -> context.meaning.brokenByValue(claim, frame));
    if (context.ghosts.remembers(name)) {
      carried.put(new Key.Previous(name), frame.get(name));
    }
    return claimed;
  }

  private Term brokenOnExit(Statement claim, Frame frame) {
    return Sites.isOnExit(claim)
        ? context.meaning.brokenByValue(claim, frame)
        : context.meaning.brokenByExit(claim, frame);
  }

  /** Returns the phis and ghosts that a block gets along an edge. */
  private Map<Key, ValueTerms> passed(String from, String to, Frame frame) {
    Map<Key, ValueTerms> values = new LinkedHashMap<>();
    for (Instruction phi : context.scope.function().block(to).phis()) {
      values.put(
          new Key.Named(phi.name()), context.undefs.use(phi, phi.labels().indexOf(from), frame));
    }
    boolean back =
        context.scope.forest().headedBy(to).filter(loop -> loop.contains(from)).isPresent();
    for (Key ghost : context.ghosts.of(to)) {
      values.put(
          ghost, back ? context.ghosts.next(ghost, frame) : context.ghosts.initial(ghost, frame));
    }
    context
        .ghosts
        .carriedInto(to)
        .forEach(
            (previous, loop) -> {
              Type type = context.scope.register(previous.name()).orElseThrow().type();
              values.put(
                  previous,
                  loop.contains(from)
                      ? frame.get(previous)
                      : ValueTerms.of(terms, Constant.poison(type)));
            });
    return values;
  }

  private Map<Goal, Term> broken(List<Integer> claims, Function<Statement, Term> meaning) {
    Map<Goal, Term> claimed = new LinkedHashMap<>();
    claims.forEach(
        index ->
            claimed.put(context.claims.get(index), meaning.apply(context.statements.get(index))));
    return claimed;
  }

  /** A goal that is proved may be used at its own point. One that is assumed, only afterwards. */
  private void check(String block, Map<Goal, Term> claimed, List<Goal> guesses, Frame frame) {
    if (claimed.isEmpty() && guesses.isEmpty()) {
      return;
    }
    AssertionPoint point = new AssertionPoint(block, reach, claimed, guesses, frame);
    points.add(point);
    if (assumes) {
      reach = terms.and(reach, context.placeholder(view -> view.assumedAt(point)));
    }
  }

  private Frame frame(Map<Key, ValueTerms> local) {
    return key ->
        Objects.requireNonNull(
            local.containsKey(key) ? local.get(key) : table.get(key), key::toString);
  }
}
