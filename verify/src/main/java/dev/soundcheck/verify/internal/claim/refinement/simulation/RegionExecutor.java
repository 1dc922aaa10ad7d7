package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.verify.internal.claim.value.scope.ForwardProgress;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Runs one side through all paths at once, up to its next events and the cuts of its loops. */
final class RegionExecutor {
  private final Context context;
  private final Terms terms;
  private final Side side;
  private final Evaluator evaluator;
  private final Set<String> cuts;

  private final Sweeper sweeper;

  /**
   * @param cuts blocks, one of which lies on each cycle
   */
  RegionExecutor(Context context, Evaluator evaluator, Set<String> cuts, Sweeper sweeper) {

    this.context = context;
    this.terms = context.terms;
    this.side = evaluator.side();
    this.evaluator = evaluator;
    this.cuts = cuts;
    this.sweeper = sweeper;
  }

  Evaluator evaluator() {
    return evaluator;
  }

  /**
   * Returns the states in which it stops. An execution that is defined comes to just one of them.
   */
  List<Cursor> run(Cursor start, Joint step) {
    return run(List.of(start), step, Set.of());
  }

  /**
   * Runs from states that exclude one another.
   *
   * @param joins more blocks at whose start it stops
   */
  List<Cursor> run(List<Cursor> starts, Joint step, Set<String> joins) {
    Checks checks = Checks.at(context, side, step, true);
    TreeMap<Integer, List<Cursor>> waiting = new TreeMap<>();
    TreeMap<Integer, List<Cursor>> arrived = new TreeMap<>();
    List<Cursor> stops = new ArrayList<>();
    starts.forEach(start -> add(waiting, start));
    while (!waiting.isEmpty()) {
      Cursor next = merge(waiting.pollFirstEntry().getValue());
      new BlockRun(checks.on(next.path()), next, joins)
          .run(
              stops::add,
              entered -> add(entered.stand() == Cursor.Stand.WITHIN ? waiting : arrived, entered));
    }
    arrived.values().forEach(arrivals -> stops.add(merge(arrivals)));
    return stops;
  }

  private void add(Map<Integer, List<Cursor>> byRank, Cursor cursor) {
    byRank.computeIfAbsent(side.rank(cursor.label()), unused -> new ArrayList<>()).add(cursor);
  }

  private Cursor merge(List<Cursor> cursors) {
    return Path.merge(
        cursors, Cursor::path, (path, selector, a, b) -> a.orElse(terms, path, selector, b));
  }

  /** The execution of the rest of one block. */
  private final class BlockRun {
    private final Checks checks;
    private final Cursor start;
    private final Set<String> joins;
    private final Map<Register, List<Scalar>> registers;
    private Term memory;

    BlockRun(Checks checks, Cursor start, Set<String> joins) {
      this.joins = joins;
      this.checks = checks;
      this.start = start;
      this.registers = new LinkedHashMap<>(start.registers());
      this.memory = start.memory();
    }

    void run(Consumer<Cursor> stops, Consumer<Cursor> successors) {
      List<Instruction> instructions = side.function().block(start.label()).instructions();
      List<Instruction> phis = side.function().block(start.label()).phis();
      if (side.isSource() && start.index() == phis.size()) {
        // The target may compute by a select, or after the join, what the source has in a phi.
        phis.forEach(phi -> sweeper.value(checks, phi, read(phi.result())));
      }

      for (int i = start.index(); i < instructions.size(); i++) {
        Instruction instruction = instructions.get(i);
        if (isOwnBusiness(instruction)) {
          continue;
        }
        if (Events.isEvent(instruction)) {
          stops.accept(
              new Cursor(
                  start.label(),
                  i,
                  Cursor.Stand.WITHIN,
                  start.path(),
                  registers,
                  memory,
                  start.spun()));
          return;
        }
        AliasMetadata.declaredBy(instruction)
            .forEach(
                scope ->
                    registers.put(
                        ScopeInstances.registerOf(scope), context.scopes.declare(checks, scope)));
        execute(context.scopes.labelled(side, instruction, registers), successors);
      }
    }

    /**
     * Deals with the allocas that need no event, and returns whether an instruction is about one.
     */
    private boolean isOwnBusiness(Instruction instruction) {
      Register slot = side.slots().accessedBy(instruction);
      List<Register> reset = side.slots().resetBy(instruction);
      if (slot != null && instruction.opcode() == Opcode.LOAD) {
        registers.put(instruction.result(), read(slot));
      } else if (slot != null) {
        registers.put(slot, value(instruction.operand(0)));
      } else if (reset != null) {
        reset.forEach(each -> registers.put(each, evaluator.literal(Constant.undef(each.type()))));
      } else if (Events.isMarker(instruction)) {
        Scalar marked = value(instruction.operand(instruction.operands().size() - 1)).get(0);
        if (!context.locals.isOnlyInSource(marked.provenance())) {
          return false;
        }
        memory =
            context.memories.after(
                memory,
                new Change.Lifetime(List.of(checks.era(), instruction), marked.provenance()));
      } else {
        return side.allocas().containsKey(instruction.name())
            || side.slots().isAddress(instruction.name());
      }
      return true;
    }

    private void execute(Instruction instruction, Consumer<Cursor> successors) {
      List<List<Scalar>> operands = evaluator.operands(checks, instruction, this::read);
      switch (instruction.opcode()) {
        case BR, SWITCH -> branch(instruction, operands, successors);
        case UNREACHABLE -> checks.require(instruction, terms.bool(false), Set.of());
        case ASSUME -> {
          Scalar condition = operands.get(0).get(0);
          checks.require(
              instruction,
              terms.and(terms.not(condition.poison()), condition.bits()),
              condition.undefs());
        }
        case LOAD -> load(instruction, operands.get(0).get(0));
        case STORE -> store(instruction, operands.get(0), operands.get(1).get(0));
        case CALL ->
            registers.put(
                instruction.result(), evaluator.pureCall(checks, instruction, operands, memory));
        default ->
            registers.put(
                instruction.result(),
                sweeper.value(
                    checks, instruction, evaluator.compute(checks, instruction, operands)));
      }
    }

    private void load(Instruction load, Scalar pointer) {
      List<Place> places =
          sweeper.places(checks, evaluator.places(checks, load, pointer, load.type()));
      List<Scalar> lanes = sweeper.loaded(checks, evaluator.load(checks, load, places, memory));
      for (int i = 0; i < places.size(); i++) {
        checks.access(load, Accesses.Kind.READ, places.get(i), lanes.get(i).bits());
      }
      registers.put(load.result(), evaluator.underAttributes(checks, load, lanes));
    }

    private void store(Instruction store, List<Scalar> lanes, Scalar pointer) {
      Type type = store.operand(0).type();
      List<Place> places = sweeper.places(checks, evaluator.places(checks, store, pointer, type));
      for (int i = 0; i < places.size(); i++) {
        Place place = places.get(i);
        checks.access(store, Accesses.Kind.WRITE, place, null);
        context.undefs.stored(lanes.get(i));
        context.coverage.stored(checks, store, place, lanes.get(i).provenance());
        Type scalar = Aggregates.laneType(type, i);
        if (!lanes.get(i).isStable() || context.layout.sizeInBits(scalar) % Byte.SIZE != 0) {
          EventExecutor.storesUndef(context, place.provenance());
        }
        Change.Store change =
            new Change.Store(place, scalar, lanes.get(i), AliasAnalysis.tagsOf(store));
        memory = context.memories.after(memory, sweeper.store(checks, memory, change));
      }
    }

    private void branch(
        Instruction branch, List<List<Scalar>> operands, Consumer<Cursor> successors) {
      List<String> labels = branch.labels();
      Map<String, Term> edges = new LinkedHashMap<>();
      Term matched = terms.bool(false);
      if (!operands.isEmpty()) {
        Term value =
            sweeper.condition(checks, checks.defined(branch, operands.get(0).get(0)).bits());
        for (int i = 1; i < labels.size(); i++) {
          Term match =
              branch.opcode() == Opcode.BR
                  ? terms.not(value)
                  : terms.eq(value, operands.get(i).get(0).bits());
          edges.merge(labels.get(i), match, terms::or);
          matched = terms.or(matched, match);
        }
      }
      edges.merge(labels.get(0), terms.not(matched), terms::or);
      edges.forEach(
          (to, condition) ->
              start.path().and(condition).ifPresent(path -> successors.accept(enter(to, path))));
    }

    private Cursor enter(String to, Path path) {
      List<Instruction> phis = side.function().block(to).phis();
      Map<Register, List<Scalar>> live = new LinkedHashMap<>();
      for (Instruction phi : phis) {
        if (Operations.hasValueFlags(phi)) {
          throw new Unprovable(Checks.at(phi, "a phi with fast-math flags is beyond a simulation"));
        }
        live.put(
            phi.result(),
            evaluator.valueOf(checks.on(path), phi.incoming(start.label()), this::read));
      }
      side.liveAt(to).forEach(register -> live.computeIfAbsent(register, this::read));
      boolean spins =
          side.scope().flow().isRetreating(start.label(), to)
              && !ForwardProgress.isOwedIn(side.scope(), List.of(start.label(), to), true);
      return new Cursor(
          to,
          phis.size(),
          cuts.contains(to)
              ? Cursor.Stand.AT_CUT
              : joins.contains(to) ? Cursor.Stand.AT_JOIN : Cursor.Stand.WITHIN,
          path,
          live,
          memory,
          start.spun() || spins);
    }

    private List<Scalar> value(Operand operand) {
      return evaluator.valueOf(checks, operand, this::read);
    }

    private List<Scalar> read(Register register) {
      return Objects.requireNonNull(registers.get(register), register::toString);
    }
  }
}
