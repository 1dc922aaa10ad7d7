package dev.soundcheck.analysis;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.Loop;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The facts found so far that hold throughout a function. The table starts empty and only true
 * facts are added, so the analysis is sound whenever it stops.
 */
final class FunctionFacts {
  /**
   * The bounds of a phi's incoming value on one edge, and of the phi itself when that edge is
   * taken.
   */
  record Edge(Bounds incoming, Bounds carried) {}

  private final Definitions definitions;
  private final Map<String, Bounds> bounds = new HashMap<>();
  private final Map<String, Inference> rangeRules = new HashMap<>();
  private final Map<String, Inference> bitsRules = new HashMap<>();
  private final Map<String, Range> assumed = new HashMap<>();
  private final Map<String, Edge[]> edges = new HashMap<>();
  private final Map<String, List<Bounds>> operands = new HashMap<>();
  private final Map<String, AddRecFacts> addRecs = new HashMap<>();
  private final Map<String, BigInteger> maxBackedges = new HashMap<>();
  private final Map<String, Invariant> exactBackedges = new HashMap<>();
  private boolean changed;

  FunctionFacts(Definitions definitions) {
    this.definitions = definitions;
  }

  /** Returns whether anything was learnt since this was last asked. */
  boolean takeChanged() {
    boolean result = changed;
    changed = false;
    return result;
  }

  Bounds boundsOf(Operand operand) {
    int width = operand.type().width();
    if (operand instanceof Register register) {
      Bounds known = bounds.get(register.name());
      return known == null ? Bounds.unknown(width) : known;
    }
    if (!(operand instanceof Constant constant) || constant.hasUndef()) {
      return Bounds.unknown(width);
    }
    List<Bounds> lanes = new ArrayList<>();
    for (Lane lane : constant.lanes()) {
      if (lane instanceof Lane.Bits bits) {
        lanes.add(Bounds.of(Range.of(width, bits.unsigned())));
      }
    }
    return lanes.size() == 1 ? lanes.get(0) : Bounds.union(width, lanes);
  }

  void narrow(Register register, Range range, Inference rule) {
    if (!range.contains(boundsOf(register).range())) {
      narrow(register, Bounds.of(range), rule);
    }
  }

  /**
   * Adds known bits. If they also trim the range, the range stays attributed to its earlier rule.
   */
  void narrow(Register register, KnownBits bits, Inference rule) {
    if (bits.contains(boundsOf(register).bits())) {
      return;
    }
    Inference credited = rangeRules.get(register.name());
    narrow(register, Bounds.of(Range.full(bits.width()), bits), rule);
    if (credited != null) {
      rangeRules.put(register.name(), credited);
    }
  }

  void narrow(Register register, Bounds found, Inference rule) {
    Bounds old = boundsOf(register);
    Bounds now = old.intersect(found);
    if (now.equals(old)) {
      return;
    }
    changed = true;
    bounds.put(register.name(), now);
    if (!now.range().equals(old.range())) {
      rangeRules.put(register.name(), rule);
    }
    if (!old.bits().intersect(KnownBits.of(now.range())).equals(now.bits())) {
      bitsRules.put(register.name(), rule);
    }
  }

  Inference rangeRule(String name) {
    return rangeRules.getOrDefault(name, Inference.KNOWN_BITS);
  }

  Inference bitsRule(String name) {
    return bitsRules.getOrDefault(name, Inference.KNOWN_BITS);
  }

  /** Records a fact from an assume that must execute once the register is defined. */
  void assume(Register register, Bounds found) {
    assumed.merge(register.name(), found.range(), Range::intersect);
    narrow(register, found, Inference.ASSUME);
  }

  Range assumed(Register register) {
    return assumed.getOrDefault(register.name(), Range.full(register.type().width()));
  }

  /** Returns what is known of one edge of a phi. Nothing comes from an unreachable block. */
  Edge edge(Instruction phi, int index) {
    Edge[] known = edges.get(phi.name());
    if (known != null && known[index] != null) {
      return known[index];
    }
    Bounds none = Bounds.empty(phi.type().width());
    return definitions.flow().isReachable(phi.labels().get(index))
        ? new Edge(boundsOf(phi.operand(index)), boundsOf(phi.result()))
        : new Edge(none, none);
  }

  void narrowEdge(Instruction phi, int index, Bounds incoming, Bounds carried) {
    Edge[] known = edges.computeIfAbsent(phi.name(), name -> new Edge[phi.operands().size()]);
    Edge old = known[index];
    known[index] =
        old == null
            ? new Edge(incoming, carried)
            : new Edge(old.incoming.intersect(incoming), old.carried.intersect(carried));
    changed |= !known[index].equals(old);
  }

  /** Returns what is known of an operand where a phi or an operation reads it. */
  Bounds operand(Instruction instruction, int index) {
    if (instruction.opcode() == Opcode.PHI) {
      return edge(instruction, index).incoming();
    }
    List<Bounds> known = operands.get(instruction.name());
    return known == null ? boundsOf(instruction.operand(index)) : known.get(index);
  }

  void setOperands(Register result, List<Bounds> found) {
    changed |= !found.equals(operands.put(result.name(), found));
  }

  Optional<AddRecFacts> addRec(Operand operand) {
    return operand instanceof Register register
        ? Optional.ofNullable(addRecs.get(register.name()))
        : Optional.empty();
  }

  void setAddRec(Register register, AddRecFacts addRec) {
    changed |= !addRec.equals(addRecs.put(register.name(), addRec));
  }

  Optional<BigInteger> maxBackedges(String header) {
    return Optional.ofNullable(maxBackedges.get(header));
  }

  void limitBackedges(Loop loop, BigInteger count) {
    BigInteger old = maxBackedges.get(loop.header());
    if (old == null || count.compareTo(old) < 0) {
      maxBackedges.put(loop.header(), count);
      changed = true;
    }
  }

  Optional<Invariant> exactBackedges(String header) {
    return Optional.ofNullable(exactBackedges.get(header));
  }

  void setExactBackedges(Loop loop, Invariant count) {
    exactBackedges.put(loop.header(), count);
  }
}
