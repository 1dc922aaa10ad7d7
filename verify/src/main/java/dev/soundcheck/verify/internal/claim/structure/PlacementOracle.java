package dev.soundcheck.verify.internal.claim.structure;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.rewrite.internal.place.InsertionPoint;
import dev.soundcheck.rewrite.internal.place.Placement;
import dev.soundcheck.rewrite.internal.place.PlacementProblem;
import dev.soundcheck.rewrite.internal.place.Use;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks a placement by brute force, trying every point and every path. It uses neither {@code
 * core}'s dominator tree nor its loop forest, so it is an independent oracle.
 */
final class PlacementOracle {
  private final IrFunction function;
  private final Map<String, Instruction> fresh = new LinkedHashMap<>();
  private final Map<String, InsertionPoint> definitions = new HashMap<>();
  private final Map<String, List<InsertionPoint>> usePoints = new HashMap<>();
  private final Map<String, Set<String>> reachableWithout = new HashMap<>();
  private final Map<String, Long> depths = new HashMap<>();
  private final Map<String, List<InsertionPoint>> possible = new HashMap<>();
  private final List<InsertionPoint> points = new ArrayList<>();
  private final Set<String> reachable;

  PlacementOracle(PlacementProblem problem) {
    function = problem.host();
    reachable = reached(function.entry().label(), "");
    problem.instructions().forEach(instruction -> fresh.put(instruction.name(), instruction));
    for (Block block : function.blocks()) {
      reachableWithout.put(block.label(), reached(function.entry().label(), block.label()));
      for (int i = 0; i < block.instructions().size(); i++) {
        definitions.put(
            block.instructions().get(i).name(), new InsertionPoint(block.label(), i + 1));
        if (i >= block.phis().size() && reachable.contains(block.label())) {
          points.add(new InsertionPoint(block.label(), i));
        }
      }
    }
    for (Use use : problem.uses()) {
      Instruction user = function.block(use.user().block()).instructions().get(use.user().index());
      InsertionPoint need =
          user.opcode() == Opcode.PHI ? end(user.labels().get(use.operand())) : use.user();
      if (reachable.contains(need.block())) {
        usePoints.computeIfAbsent(use.value(), name -> new ArrayList<>()).add(need);
      }
    }
    for (Instruction instruction : problem.instructions()) {
      Set<InsertionPoint> finalUses = finalUses(instruction.name());
      possible.put(
          instruction.name(),
          points.stream()
              .filter(
                  p -> !finalUses.isEmpty() && finalUses.stream().allMatch(u -> dominates(p, u)))
              .filter(p -> instruction.operands().stream().allMatch(o -> canBeReady(o, p)))
              .filter(p -> !canBeUndefined(instruction) || mustReach(p, finalUses, new HashSet<>()))
              .toList());
    }
  }

  /** Returns what is wrong with {@code answer}, if anything. */
  Optional<String> fault(Placement answer) {
    if (!(answer instanceof Placement.Found found)) {
      return possible.containsValue(List.of())
          ? Optional.empty()
          : Optional.of("every instruction has a place, though the placer found none");
    }
    Map<String, InsertionPoint> chosen = found.points();
    if (!chosen.keySet().equals(fresh.keySet()) || !points.containsAll(chosen.values())) {
      return Optional.of("some instruction is at no point that can hold it");
    }
    // Report any illegal point before a merely suboptimal one.
    return Stream.concat(
            fresh.values().stream().map(instruction -> illegal(instruction, chosen)),
            fresh.values().stream().map(instruction -> suboptimal(instruction, chosen)))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private Optional<String> illegal(Instruction instruction, Map<String, InsertionPoint> chosen) {
    InsertionPoint point = Objects.requireNonNull(chosen.get(instruction.name()));
    String subject = instruction.result() + " at " + point;
    List<String> order = List.copyOf(chosen.keySet());
    for (Operand operand : instruction.operands()) {
      if (operand instanceof Register register) {
        InsertionPoint from =
            chosen.getOrDefault(register.name(), definitions.get(register.name()));
        if ((from != null && !dominates(from, point))
            || order.indexOf(register.name()) > order.indexOf(instruction.name())) {
          return Optional.of(subject + " is not dominated by its operand " + register);
        }
      }
    }
    for (InsertionPoint use : usePoints.getOrDefault(instruction.name(), List.of())) {
      if (!dominates(point, use)) {
        return Optional.of(subject + " does not dominate its use at " + use);
      }
    }
    return canBeUndefined(instruction)
            && !mustReach(point, finalUses(instruction.name()), new HashSet<>())
        ? Optional.of(subject + " can be undefined behaviour where no user follows")
        : Optional.empty();
  }

  private Optional<String> suboptimal(Instruction instruction, Map<String, InsertionPoint> chosen) {
    InsertionPoint point = Objects.requireNonNull(chosen.get(instruction.name()));
    List<InsertionPoint> users =
        newUsers(instruction.name()).map(r -> Objects.requireNonNull(chosen.get(r))).toList();
    for (InsertionPoint other : possible.getOrDefault(instruction.name(), List.of())) {
      long gain = depth(point.block()) - depth(other.block());
      if ((gain > 0 || (gain == 0 && !other.equals(point) && dominates(point, other)))
          && users.stream().allMatch(user -> dominates(other, user))) {
        return Optional.of(
            instruction.result()
                + " is at "
                + point
                + ", but "
                + other
                + (gain > 0 ? " is in a shallower loop" : " is later and no deeper"));
      }
    }
    return Optional.empty();
  }

  private boolean canBeReady(Operand operand, InsertionPoint point) {
    if (!(operand instanceof Register register)) {
      return true;
    }
    List<InsertionPoint> places = possible.get(register.name());
    if (places == null) {
      InsertionPoint definition = definitions.get(register.name());
      return definition == null || dominates(definition, point);
    }
    return places.stream().anyMatch(place -> dominates(place, point));
  }

  private Stream<String> newUsers(String name) {
    return fresh.values().stream()
        .filter(
            i ->
                i.operands().stream()
                    .anyMatch(o -> o instanceof Register r && r.name().equals(name)))
        .map(Instruction::name);
  }

  private Set<InsertionPoint> finalUses(String name) {
    Set<String> derived = new HashSet<>(Set.of(name));
    Set<InsertionPoint> uses = new HashSet<>();
    for (String value : fresh.keySet()) {
      if (derived.contains(value)) {
        newUsers(value).forEach(derived::add);
        uses.addAll(usePoints.getOrDefault(value, List.of()));
      }
    }
    return uses;
  }

  /** Returns whether every execution from {@code from} is sure to come to one of {@code uses}. */
  private boolean mustReach(
      InsertionPoint from, Set<InsertionPoint> uses, Set<InsertionPoint> proven) {
    return mustReach(from, uses, proven, new HashSet<>());
  }

  private boolean mustReach(
      InsertionPoint from,
      Set<InsertionPoint> uses,
      Set<InsertionPoint> proven,
      Set<InsertionPoint> tried) {
    if (!tried.add(from)) {
      return proven.contains(from);
    }
    Block block = function.block(from.block());
    for (int i = from.index(); i < block.instructions().size(); i++) {
      if (uses.contains(new InsertionPoint(from.block(), i))) {
        proven.add(from);
        return true;
      }
      if (mayEnd(block.instructions().get(i))) {
        return false;
      }
    }
    for (String successor : block.successors()) {
      if (!mustReach(new InsertionPoint(successor, 0), uses, proven, tried)) {
        return false;
      }
    }
    proven.add(from);
    return true;
  }

  private static boolean mayEnd(Instruction instruction) {
    if (instruction.opcode() == Opcode.CALL) {
      return !instruction.call().has(FunctionAttribute.WILLRETURN)
          || !instruction.call().has(FunctionAttribute.NOUNWIND);
    }
    return (instruction.detail() instanceof Detail.Access access && access.isVolatile())
        || EnumSet.of(Opcode.RET, Opcode.UNREACHABLE, Opcode.TRAP, Opcode.OPAQUE)
            .contains(instruction.opcode());
  }

  private static boolean canBeUndefined(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    if (!opcode.isDivision()) {
      return instruction.detail() instanceof Detail.Call
          || instruction.metadata().result().noundef();
    }
    if (!(instruction.operand(1) instanceof Constant divisor)) {
      return true;
    }
    int width = instruction.type().width();
    return divisor.hasUndef()
        || divisor.hasPoison()
        || divisor.lanes().contains(Lane.of(width, BigInteger.ZERO))
        || ((opcode == Opcode.SDIV || opcode == Opcode.SREM)
            && divisor.lanes().contains(Lane.of(width, BigInteger.ONE.negate())));
  }

  /**
   * Returns the loop depth: the number of headers with a latch that {@code block} reaches without
   * passing the header.
   */
  private long depth(String block) {
    return depths.computeIfAbsent(
        block,
        unused ->
            reachable.stream()
                .filter(header -> dominates(header, block))
                .filter(
                    header ->
                        (header.equals(block) ? reachable : reached(block, header))
                            .stream()
                                .anyMatch(
                                    latch ->
                                        dominates(header, latch)
                                            && function.block(latch).successors().contains(header)))
                .count());
  }

  private boolean dominates(InsertionPoint a, InsertionPoint b) {
    return a.block().equals(b.block()) ? a.index() <= b.index() : dominates(a.block(), b.block());
  }

  private boolean dominates(String a, String b) {
    return !reachableWithout.getOrDefault(a, Set.of()).contains(b);
  }

  private Set<String> reached(String start, String avoided) {
    Set<String> seen = new HashSet<>();
    Deque<String> pending = new ArrayDeque<>(List.of(start));
    while (!pending.isEmpty()) {
      String label = pending.pop();
      if (!label.equals(avoided) && seen.add(label)) {
        pending.addAll(function.block(label).successors());
      }
    }
    return seen;
  }

  private InsertionPoint end(String block) {
    return new InsertionPoint(block, function.block(block).instructions().size() - 1);
  }
}
