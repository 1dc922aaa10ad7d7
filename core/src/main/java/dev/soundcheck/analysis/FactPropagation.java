package dev.soundcheck.analysis;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Loop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A forward dataflow analysis that visits the dominator tree in preorder and applies every rule to
 * each value. Facts on a back edge come from the previous pass. The number of passes is bounded, so
 * the time is linear.
 */
final class FactPropagation {
  private static final int MAX_PASSES = 6;

  private record Ancestor(String block, DominatingConditions.Mark end) {}

  private record PhiInput(Instruction phi, int index) {}

  private final Definitions definitions;
  private final MustExecute mustExecute;
  private final Definedness definedness;
  private final FunctionFacts knownFacts;
  private final PhiCycleRanges cycles;
  private final RecurrenceAnalysis recurrences;
  private final TripCounts trips;
  private final DominatingConditions context;
  private final Map<String, Map<String, List<KnownComparison>>> conditions = new HashMap<>();
  private final Map<Loop.Edge, List<PhiInput>> inputs = new HashMap<>();

  FactPropagation(
      Definitions definitions,
      MustExecute mustExecute,
      Definedness definedness,
      FunctionFacts knownFacts,
      PhiCycleRanges cycles,
      RecurrenceAnalysis recurrences,
      TripCounts trips) {
    this.definitions = definitions;
    this.mustExecute = mustExecute;
    this.definedness = definedness;
    this.knownFacts = knownFacts;
    this.cycles = cycles;
    this.recurrences = recurrences;
    this.trips = trips;
    this.context = new DominatingConditions(definitions, knownFacts);
    for (Block block : definitions.treeOrder()) {
      conditions.put(block.label(), KnownComparison.ofEdges(definitions, block.terminator()));
      for (Instruction phi : block.phis()) {
        for (int i = 0; i < phi.operands().size() && Definitions.isInteger(phi.result()); i++) {
          Loop.Edge edge = new Loop.Edge(phi.labels().get(i), block.label());
          inputs.computeIfAbsent(edge, e -> new ArrayList<>()).add(new PhiInput(phi, i));
        }
      }
    }
  }

  void run() {
    for (Parameter parameter : definitions.loops().function().parameters()) {
      declare(parameter.register(), List.of(parameter.attributes()));
    }
    for (Definitions.Site site : definitions.sites()) {
      declare(site.instruction().result(), site.instruction().resultAttributes());
    }
    int passes = 0;
    do {
      walk();
    } while (++passes < MAX_PASSES && knownFacts.takeChanged());
  }

  private void declare(Register register, List<ValueAttributes> promises) {
    for (ValueAttributes attributes : promises) {
      if (Definitions.isInteger(register) && !attributes.ranges().isEmpty()) {
        int width = register.type().width();
        List<Range> ranges = attributes.ranges().stream().map(r -> Range.of(width, r)).toList();
        knownFacts.narrow(register, Range.union(width, ranges), Inference.DECLARED);
      }
    }
  }

  private void walk() {
    cycles.startPass();
    DominatingConditions.Mark empty = context.mark();
    Deque<Ancestor> ancestors = new ArrayDeque<>();
    for (Block block : definitions.treeOrder()) {
      String label = block.label();
      String parent = definitions.flow().immediateDominator(label).orElse(null);
      if (parent != null) {
        while (!ancestors.element().block().equals(parent)) {
          ancestors.pop();
        }
        context.restore(ancestors.element().end());
        if (edgeDominates(parent, label)) {
          context.add(edgesFrom(parent).getOrDefault(label, List.of()));
        }
      }
      definitions.sites(label).forEach(this::visit);
      ancestors.push(new Ancestor(label, context.mark()));
      leave(block);
    }
    context.restore(empty);
  }

  private Map<String, List<KnownComparison>> edgesFrom(String block) {
    return conditions.getOrDefault(block, Map.of());
  }

  private boolean edgeDominates(String from, String to) {
    ControlFlow flow = definitions.flow();
    return flow.predecessors(to).stream().allMatch(p -> p.equals(from) || flow.dominates(to, p));
  }

  private void visit(Definitions.Site site) {
    Instruction instruction = site.instruction();
    Register result = instruction.result();
    if (instruction.opcode() == Opcode.ASSUME) {
      assume(site);
    } else if (!Definitions.isInteger(result)) {
      return;
    } else if (context.isDead()) {
      knownFacts.narrow(result, Range.empty(result.type().width()), Inference.UNREACHABLE);
    } else if (instruction.opcode() == Opcode.PHI) {
      phi(site);
    } else if (instruction.opcode() == Opcode.FREEZE) {
      if (!definedness.mayBePoison(instruction.operand(0))) {
        knownFacts.narrow(result, context.of(instruction.operand(0)), Inference.OPERANDS);
      }
    } else {
      definitions.operation(result).ifPresent(operation -> compute(site, operation));
    }
  }

  private void assume(Definitions.Site site) {
    context.add(
        KnownComparison.given(definitions, site.instruction().operand(0), true),
        (register, bounds) -> {
          if (mustExecute.reaches(register, site)) {
            knownFacts.assume(register, bounds);
          }
        });
  }

  private void phi(Definitions.Site site) {
    Instruction phi = site.instruction();
    cycles.applyUnion(phi);
    List<Bounds> incoming = new ArrayList<>();
    for (int i = 0; i < phi.operands().size(); i++) {
      incoming.add(knownFacts.operand(phi, i));
    }
    recurrences.visitPhi(site, context);
    knownFacts.narrow(phi.result(), Bounds.union(phi.type().width(), incoming), Inference.INCOMING);
    cycles.applyMonotone(phi);
  }

  private void compute(Definitions.Site site, Instruction operation) {
    Register result = site.instruction().result();
    List<Bounds> operands = new ArrayList<>();
    for (Operand operand : operation.operands()) {
      operands.add(context.of(operand));
    }
    // The condition refines the arms only without undef, whose uses may differ.
    if (operation.opcode() == Opcode.SELECT && !definedness.mayBeUndef(operation.operand(0))) {
      for (int arm = 1; arm <= 2; arm++) {
        DominatingConditions.Mark before = context.mark();
        context.add(KnownComparison.given(definitions, operation.operand(0), arm == 1));
        operands.set(arm, context.recomputed(operation.operand(arm)));
        context.restore(before);
      }
    }
    knownFacts.setOperands(result, operands);
    knownFacts.narrow(result, Bounds.after(operation, operands), Inference.OPERANDS);
    recurrences.visitOperation(site, operation, operands);
  }

  private void leave(Block block) {
    Map<String, List<KnownComparison>> edges = edgesFrom(block.label());
    trips.visit(block, edges, context);
    for (Map.Entry<String, List<KnownComparison>> edge : edges.entrySet()) {
      List<PhiInput> taken = inputs.get(new Loop.Edge(block.label(), edge.getKey()));
      if (taken == null) {
        continue;
      }
      boolean back = definitions.flow().dominates(edge.getKey(), block.label());
      DominatingConditions.Mark before = context.mark();
      context.add(edge.getValue());
      for (PhiInput input : taken) {
        Instruction phi = input.phi();
        knownFacts.narrowEdge(
            phi,
            input.index(),
            context.recomputed(phi.operand(input.index())),
            back ? context.of(phi.result()) : Bounds.empty(phi.type().width()));
      }
      context.restore(before);
    }
  }
}
