package dev.soundcheck.analysis;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.internal.StronglyConnected;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Bounds the phis of a strongly connected component by what enters it. */
final class PhiCycleRanges {
  /** A strongly connected component, and the bounds found for its phis in the current pass. */
  private static final class Cycle {
    final List<Instruction> members;
    final Set<Operand> results = new HashSet<>();
    final Map<String, Bounds> found = new HashMap<>();

    Cycle(List<Instruction> members) {
      this.members = members;
      members.forEach(member -> results.add(member.result()));
    }

    int width() {
      return members.get(0).type().width();
    }
  }

  private final Definitions definitions;
  private final FunctionFacts knownFacts;
  private final int limit;
  private final PhiCycleRule rule;
  private final Map<String, Cycle> ofPhis;
  private final Map<String, Cycle> withSteps;

  PhiCycleRanges(Definitions definitions, FunctionFacts knownFacts, int limit, PhiCycleRule rule) {
    this.definitions = definitions;
    this.knownFacts = knownFacts;
    this.limit = limit;
    this.rule = rule;
    ofPhis = find(EnumSet.of(Opcode.PHI));
    withSteps = find(EnumSet.of(Opcode.PHI, Opcode.SELECT, Opcode.ADD, Opcode.SUB));
  }

  void startPass() {
    ofPhis.values().forEach(cycle -> cycle.found.clear());
    withSteps.values().forEach(cycle -> cycle.found.clear());
  }

  /** Narrows a phi in a cycle of nothing but phis. */
  void applyUnion(Instruction phi) {
    apply(ofPhis.get(phi.name()), phi, this::union, Inference.PHI_CYCLE);
  }

  /** Narrows a phi in a cycle of phis, selects and steps. */
  void applyMonotone(Instruction phi) {
    apply(withSteps.get(phi.name()), phi, this::monotone, Inference.MONOTONE_CYCLE);
  }

  private void apply(
      @Nullable Cycle cycle, Instruction phi, Consumer<Cycle> solve, Inference name) {
    if (cycle != null) {
      if (cycle.found.isEmpty()) {
        solve.accept(cycle);
      }
      knownFacts.narrow(phi.result(), Objects.requireNonNull(cycle.found.get(phi.name())), name);
    }
  }

  private void union(Cycle cycle) {
    Bounds entering = entering(cycle);
    List<Range> assumed = cycle.members.stream().map(p -> knownFacts.assumed(p.result())).toList();
    List<Range> ranges = rule.ranges(entering.range(), assumed);
    for (int i = 0; i < cycle.members.size(); i++) {
      cycle.found.put(cycle.members.get(i).name(), Bounds.of(ranges.get(i), entering.bits()));
    }
  }

  /**
   * Bounds a cycle whose steps are all monotone. By induction on the execution, no member is less
   * than the least entering value: phis and selects only copy values, and an increment that does
   * not wrap yields at least its operand. The same holds for decrements, and in both the signed and
   * the unsigned order.
   */
  private void monotone(Cycle cycle) {
    int width = cycle.width();
    Range entering = entering(cycle).range();
    Range range = Range.full(width);
    for (Comparison order :
        List.of(Comparison.SGE, Comparison.SLE, Comparison.UGE, Comparison.ULE)) {
      if (cycle.members.stream().allMatch(m -> !isStep(m) || isMonotone(cycle, m, order))) {
        range = range.intersect(Range.allowedBy(order, entering));
      }
    }
    Bounds bounds = Bounds.of(range);
    cycle.members.forEach(member -> cycle.found.put(member.name(), bounds));
  }

  /**
   * Returns whether {@code result order operand} always holds, for the step's operand that is in
   * the cycle.
   */
  private boolean isMonotone(Cycle cycle, Instruction step, Comparison order) {
    int inside = cycle.results.contains(step.operand(0)) ? 0 : 1;
    boolean adds = step.opcode() == Opcode.ADD;
    if (inside == 1 && !adds) {
      return false;
    }
    boolean signed = order.isSigned();
    boolean up = order == Comparison.SGE || order == Comparison.UGE;
    Range value = knownFacts.operand(step, inside).range();
    Range amount = knownFacts.operand(step, 1 - inside).range();
    if (step.has(signed ? Flag.NSW : Flag.NUW)) {
      int sign = adds == up ? 1 : -1;
      if (amount.pieces(signed).stream()
          .allMatch(s -> s.min().signum() != -sign && s.max().signum() != -sign)) {
        return true;
      }
    }
    // Modulo 2^n every step goes in the wanted direction; the ranges may show that it cannot wrap.
    Range distance = adds == up ? amount : amount.negate();
    return (!signed || distance.isNonNegative())
        && RangeArithmetic.neverOverflows(up ? Opcode.ADD : Opcode.SUB, signed, value, distance);
  }

  private Bounds entering(Cycle cycle) {
    List<Bounds> entering = new ArrayList<>();
    for (Instruction member : cycle.members) {
      for (int i = firstInput(member); !isStep(member) && i < member.operands().size(); i++) {
        if (!cycle.results.contains(member.operand(i))) {
          entering.add(knownFacts.operand(member, i));
        }
      }
    }
    return Bounds.union(cycle.width(), entering);
  }

  /** Returns, by phi, the cycles of these opcodes that have no more phis than the limit. */
  private Map<String, Cycle> find(Set<Opcode> opcodes) {
    Map<Operand, Instruction> nodes = new LinkedHashMap<>();
    for (Definitions.Site site : definitions.sites()) {
      Instruction instruction = site.instruction();
      if (opcodes.contains(instruction.opcode()) && Definitions.isInteger(instruction.result())) {
        nodes.put(instruction.result(), instruction);
      }
    }
    Function<Operand, List<Operand>> inputs =
        node -> {
          Instruction member = Objects.requireNonNull(nodes.get(node));
          return member.operands().subList(firstInput(member), member.operands().size());
        };
    Map<String, Cycle> cycles = new HashMap<>();
    for (StronglyConnected<Operand> component :
        StronglyConnected.components(List.copyOf(nodes.keySet()), inputs)) {
      if (!component.isCyclic()) {
        continue;
      }
      Cycle cycle = new Cycle(component.members().stream().map(nodes::get).toList());
      List<Instruction> phis =
          cycle.members.stream().filter(m -> m.opcode() == Opcode.PHI).toList();
      if (phis.size() <= limit) {
        phis.forEach(phi -> cycles.put(phi.name(), cycle));
      }
    }
    return cycles;
  }

  private static boolean isStep(Instruction member) {
    return member.opcode() == Opcode.ADD || member.opcode() == Opcode.SUB;
  }

  private static int firstInput(Instruction member) {
    return member.opcode() == Opcode.SELECT ? 1 : 0;
  }
}
