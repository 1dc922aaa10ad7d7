package dev.soundcheck.rewrite.internal.place;

import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.Effects;
import dev.soundcheck.rewrite.internal.edit.DominatorTree;
import dev.soundcheck.rewrite.internal.edit.InstructionNode;
import dev.soundcheck.rewrite.internal.edit.MutableFunction;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Places new pure instructions, by Click's global code motion: as early as the operands allow, as
 * late as the users allow, and between those in the shallowest loop.
 */
public final class GlobalCodeMotion {
  /** No place exists; the message says why. */
  public static final class NoPlace extends Exception {
    private static final long serialVersionUID = 1;

    NoPlace(String reason) {
      super(reason, null, false, false);
    }
  }

  /** The first point at which a value is available, and what sets it. */
  private record Bound(String block, @Nullable InstructionNode after, String cause) {}

  private record Visit(String block, Iterator<String> successors) {}

  /** How many edges are followed, beyond eight for each user, to show that a user will run. */
  private static final int EDGE_BUDGET = 256;

  private final MutableFunction body;
  private final ControlFlow flow;
  private final List<Instruction> instructions;
  private final Map<String, List<InstructionNode>> uses;
  private final Map<String, List<String>> newUsers = new HashMap<>();
  private final Map<String, Bound> earliest = new HashMap<>();

  private GlobalCodeMotion(
      MutableFunction body,
      List<Instruction> instructions,
      Map<String, List<InstructionNode>> uses) {
    this.body = body;
    this.flow = body.tree().flow();
    this.instructions = instructions;
    this.uses = uses;
    for (Instruction instruction : instructions) {
      for (Operand operand : instruction.operands()) {
        if (operand instanceof Register register && newUsers.containsKey(register.name())) {
          newUsers.get(register.name()).add(instruction.name());
        }
      }
      newUsers.put(instruction.name(), new ArrayList<>());
    }
  }

  /**
   * Returns the instruction before which each new one goes. Those that share one keep their order.
   *
   * @param instructions each after those of them that it reads
   * @param uses by name, the reachable points at which the function needs a new value
   */
  public static Map<String, InstructionNode> place(
      MutableFunction body, List<Instruction> instructions, Map<String, List<InstructionNode>> uses)
      throws NoPlace {
    return new GlobalCodeMotion(body, instructions, uses).place();
  }

  private Map<String, InstructionNode> place() throws NoPlace {
    for (Instruction instruction : instructions) {
      earliest.put(instruction.name(), earliest(instruction));
    }
    Map<String, InstructionNode> places = new HashMap<>();
    for (int i = instructions.size() - 1; i >= 0; i--) {
      String name = instructions.get(i).name();
      List<InstructionNode> points = new ArrayList<>(uses.getOrDefault(name, List.of()));
      newUsers(name).forEach(user -> points.add(places.get(user)));
      Bound bound = Objects.requireNonNull(earliest.get(name));
      InstructionNode latest = latest(name, points, bound);
      String best = body.tree().shallowest(bound.block(), true, latest.block);
      if (!DominatorTree.takesInstructions(body.block(best))) {
        throw new NoPlace(Names.local(name) + " would have to precede a catchswitch");
      }
      places.put(name, best.equals(latest.block) ? latest : body.terminator(best));
    }
    return places;
  }

  private Bound earliest(Instruction instruction) throws NoPlace {
    Bound bound = new Bound(body.entry(), null, "the entry");
    for (Operand operand : instruction.operands()) {
      if (!(operand instanceof Register register)) {
        continue;
      }
      Bound other = available(register);
      if (precedes(bound, other)) {
        bound = other;
      } else if (!precedes(other, bound)) {
        throw new NoPlace(
            instruction.result()
                + " needs both "
                + bound.cause()
                + " and "
                + other.cause()
                + ", and neither dominates the other");
      }
    }
    return Effects.canBeUndefined(instruction) ? unspeculated(instruction.name(), bound) : bound;
  }

  private Bound available(Register register) throws NoPlace {
    Bound bound = earliest.get(register.name());
    if (bound != null) {
      return bound;
    }
    InstructionNode cell = body.cell(register);
    if (cell == null) {
      return new Bound(body.entry(), null, register.toString());
    }
    if (!body.isReachable(cell)) {
      throw new NoPlace(register + " is defined in a block that cannot be reached");
    }
    if (cell.next != null) {
      return new Bound(cell.block, cell, register.toString());
    }
    // The result of an invoke exists only along its first edge.
    String normal = body.block(cell.block).successors().get(0);
    if (flow.predecessors(normal).size() > 1) {
      throw new NoPlace(register + " exists only on an edge, which would have to be split");
    }
    return new Bound(normal, null, register.toString());
  }

  /** Returns the last point that dominates all of {@code points}, which must be within bound. */
  private InstructionNode latest(String name, List<InstructionNode> points, Bound bound)
      throws NoPlace {
    if (points.isEmpty()) {
      throw new NoPlace(Names.local(name) + " has no user that can be reached");
    }
    InstructionNode latest = points.get(0);
    for (InstructionNode point : points) {
      if (!allows(bound, point)) {
        throw new NoPlace(
            Names.local(name)
                + " needs "
                + bound.cause()
                + ", which does not dominate its use in "
                + Names.local(point.block));
      }
      String block = body.tree().commonDominator(latest.block, point.block);
      InstructionNode ours = block.equals(latest.block) ? latest : body.terminator(block);
      latest = block.equals(point.block) && point.precedes(ours) ? point : ours;
    }
    return latest;
  }

  /**
   * Narrows the bound of an instruction that can be undefined behaviour to where a user is sure to
   * follow. That stays true further down: a point between this one and all the users lies on every
   * path from here to them.
   */
  private Bound unspeculated(String name, Bound bound) throws NoPlace {
    List<InstructionNode> points = finalUses(name);
    InstructionNode latest = latest(name, points, bound);
    Map<String, InstructionNode> firstUses = new HashMap<>();
    points.forEach(p -> firstUses.merge(p.block, p, (a, b) -> a.precedes(b) ? a : b));
    String block = body.tree().shallowest(bound.block(), true, latest.block);
    while (!block.equals(latest.block) && !leadsToUse(block, firstUses)) {
      block = body.tree().shallowest(block, false, latest.block);
    }
    if (block.equals(latest.block)
        && !firstUses.containsKey(block)
        && !leadsToUse(block, firstUses)) {
      throw new NoPlace(
          Names.local(name)
              + " can be undefined behaviour, and no user is known to follow the end of "
              + Names.local(block)
              + ", the last point that dominates them all");
    }
    InstructionNode point = block.equals(latest.block) ? latest : body.terminator(block);
    return new Bound(block, point.previous, Names.local(name));
  }

  /** Returns where the function needs {@code name}, or a new value computed from it. */
  private List<InstructionNode> finalUses(String name) {
    List<InstructionNode> points = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    Deque<String> pending = new ArrayDeque<>(List.of(name));
    while (!pending.isEmpty()) {
      String value = pending.pop();
      if (seen.add(value)) {
        points.addAll(uses.getOrDefault(value, List.of()));
        pending.addAll(newUsers(value));
      }
    }
    return points;
  }

  /** Returns whether every path from the end of {@code start} comes to a use, with no cycle. */
  private boolean leadsToUse(String start, Map<String, InstructionNode> firstUses) {
    if (Effects.mayStop(body.block(start).terminator())) {
      return false;
    }
    int budget = EDGE_BUDGET + 8 * firstUses.size();
    Set<String> safe = new HashSet<>();
    Set<String> open = new HashSet<>(List.of(start));
    Deque<Visit> path = new ArrayDeque<>();
    path.push(new Visit(start, body.block(start).successors().iterator()));
    while (!path.isEmpty()) {
      if (!path.element().successors().hasNext()) {
        open.remove(path.element().block());
        safe.add(path.pop().block());
        continue;
      }
      String block = path.element().successors().next();
      InstructionNode use = firstUses.get(block);
      InstructionNode stop = body.firstStop(block);
      if (--budget < 0
          || open.contains(block)
          || (stop != null && (use == null || stop.precedes(use)))) {
        return false;
      }
      if (use == null && !safe.contains(block)) {
        open.add(block);
        path.push(new Visit(block, body.block(block).successors().iterator()));
      }
    }
    return true;
  }

  private List<String> newUsers(String name) {
    return newUsers.getOrDefault(name, List.of());
  }

  private boolean precedes(Bound first, Bound second) {
    if (!first.block().equals(second.block())) {
      return flow.dominates(first.block(), second.block());
    }
    return first.after() == null
        || (second.after() != null && !second.after().precedes(first.after()));
  }

  private boolean allows(Bound bound, InstructionNode point) {
    return bound.block().equals(point.block)
        ? bound.after() == null || bound.after().precedes(point)
        : flow.dominates(bound.block(), point.block);
  }
}
