package dev.soundcheck.analysis;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.Loop;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A small scalar evolution: finds affine add recurrences, their no-wrap flags and the ranges that
 * follow.
 */
final class RecurrenceAnalysis {
  /** The most adds and subs between a header phi and its incoming value from the latch. */
  private static final int LONGEST_CHAIN = 8;

  /** The most nodes in a start or a step. */
  private static final int MAX_NODES = 24;

  private final Definitions definitions;
  private final FunctionFacts knownFacts;
  private final VaryingStartProof varyingStart;

  RecurrenceAnalysis(
      Definitions definitions, FunctionFacts knownFacts, VaryingStartProof varyingStart) {
    this.definitions = definitions;
    this.knownFacts = knownFacts;
    this.varyingStart = varyingStart;
  }

  void visitPhi(Definitions.Site site, DominatingConditions context) {
    Instruction phi = site.instruction();
    Loop loop = definitions.loops().headedBy(site.block()).orElse(null);
    if (loop == null) {
      return;
    }
    Set<Operand> starts = new HashSet<>();
    Set<Operand> nexts = new HashSet<>();
    List<Bounds> entering = new ArrayList<>();
    List<Bounds> carried = new ArrayList<>();
    for (int i = 0; i < phi.operands().size(); i++) {
      if (loop.contains(phi.labels().get(i))) {
        nexts.add(phi.operand(i));
        carried.add(knownFacts.edge(phi, i).carried());
      } else if (definitions.flow().isReachable(phi.labels().get(i))) {
        starts.add(phi.operand(i));
        entering.add(knownFacts.edge(phi, i).incoming());
      }
    }
    if (starts.size() != 1 || nexts.size() != 1) {
      return;
    }
    int width = phi.type().width();
    Invariant first = Invariants.of(starts.iterator().next()).orElse(null);
    List<Instruction> chain = new ArrayList<>();
    AddRecFacts.Part step = step(phi.result(), nexts.iterator().next(), loop, context, chain);
    if (first == null || step == null) {
      return;
    }
    AddRecFacts.Part start = new AddRecFacts.Part(first, Bounds.union(width, entering));
    Range before = Bounds.union(width, carried).range();
    // A phi that becomes poison stays poison, so while it is not, no step has violated a flag.
    AddRecFacts addRec =
        new AddRecFacts(loop, start, step, Inference.RECURRENCE)
            .flaggedIf(Inference.FLAGS, signed -> isFlagged(chain, step, signed));
    record(
        phi.result(),
        addRec,
        signed -> RangeArithmetic.neverOverflows(Opcode.ADD, signed, before, step.range()));
  }

  void visitOperation(Definitions.Site site, Instruction operation, List<Bounds> operands) {
    Loop loop = null;
    for (Operand operand : operation.operands()) {
      Loop other = knownFacts.addRec(operand).map(AddRecFacts::loop).orElse(null);
      if (other != null && other.contains(site.block()) && (loop == null || loop.contains(other))) {
        loop = other;
      }
    }
    if (loop == null) {
      return;
    }
    Register result = site.instruction().result();
    switch (operation.opcode()) {
      case ZEXT, SEXT, TRUNC -> cast(result, operation, operands.get(0).range());
      case ADD, SUB, MUL, SHL, OR -> linear(result, asAdd(operation), operands, loop);
      default -> {}
    }
  }

  /** Follows {@code next} back to the phi, and returns the sum of the invariants on the way. */
  private AddRecFacts.@Nullable Part step(
      Register phi,
      Operand next,
      Loop loop,
      DominatingConditions context,
      List<Instruction> chain) {
    AddRecFacts.Part step = AddRecFacts.Part.zero(phi.type().width());
    Operand value = next;
    while (!value.equals(phi)) {
      Instruction link = definitions.operation(value).map(RecurrenceAnalysis::asAdd).orElse(null);
      if (link == null
          || (link.opcode() != Opcode.ADD && link.opcode() != Opcode.SUB)
          || chain.size() == LONGEST_CHAIN) {
        return null;
      }
      int fixed =
          definitions.isInvariant(link.operand(1), loop) || link.opcode() == Opcode.SUB ? 1 : 0;
      AddRecFacts.Part amount =
          invariant(link.operand(fixed), context.of(link.operand(fixed)), loop);
      if (amount == null) {
        return null;
      }
      step = step.apply(link.opcode(), amount);
      chain.add(link);
      value = link.operand(1 - fixed);
    }
    return chain.isEmpty() ? null : step;
  }

  private static boolean isFlagged(List<Instruction> chain, AddRecFacts.Part step, boolean signed) {
    if (!signed) {
      return chain.stream().allMatch(link -> link.opcode() == Opcode.ADD && link.has(Flag.NUW));
    }
    // A sum of several signed steps may overflow, as does negating the signed minimum.
    Instruction link = chain.get(0);
    return chain.size() == 1
        && link.has(Flag.NSW)
        && (link.opcode() == Opcode.ADD
            || !step.range().contains(Span.all(link.type().width(), true).min()));
  }

  /**
   * Treats {@code or disjoint} as {@code add nuw nsw}: operands that share no bit produce no carry.
   */
  private static Instruction asAdd(Instruction operation) {
    if (!operation.has(Flag.DISJOINT)) {
      return operation;
    }
    return Instruction.of(
            Opcode.ADD,
            operation.name(),
            operation.type(),
            operation.operand(0),
            operation.operand(1))
        .withFlags(Set.of(Flag.NUW, Flag.NSW));
  }

  private AddRecFacts.@Nullable Part invariant(Operand operand, Bounds bounds, Loop loop) {
    return Invariants.of(operand)
        .filter(expression -> definitions.isInvariant(operand, loop))
        .map(expression -> new AddRecFacts.Part(expression, bounds))
        .orElse(null);
  }

  /** Returns an operand as a recurrence of the loop: an invariant is one whose step is zero. */
  private @Nullable AddRecFacts asRecurrence(Loop loop, Operand operand, Bounds bounds) {
    AddRecFacts.Part fixed = invariant(operand, bounds, loop);
    if (fixed == null) {
      return knownFacts.addRec(operand).filter(a -> a.loop().equals(loop)).orElse(null);
    }
    return new AddRecFacts(loop, fixed, AddRecFacts.Part.zero(bounds.width()), Inference.RECURRENCE)
        .flaggedIf(Inference.HEADROOM, signed -> true);
  }

  private void linear(Register result, Instruction operation, List<Bounds> operands, Loop loop) {
    Opcode opcode = operation.opcode();
    int first =
        opcode.isCommutative() && definitions.isInvariant(operation.operand(0), loop) ? 1 : 0;
    Operand second = operation.operand(1 - first);
    AddRecFacts a = asRecurrence(loop, operation.operand(first), operands.get(first));
    AddRecFacts b = asRecurrence(loop, second, operands.get(1 - first));
    boolean linear =
        switch (opcode) {
          case ADD, SUB -> true;
          case MUL -> definitions.isInvariant(second, loop);
          case SHL ->
              Definitions.number(second)
                  .filter(by -> by.compareTo(BigInteger.valueOf(result.type().width())) < 0)
                  .isPresent();
          default -> false;
        };
    if (a == null || b == null || !linear) {
      return;
    }
    AddRecFacts.Part factor = opcode == Opcode.MUL || opcode == Opcode.SHL ? b.start() : b.step();
    Predicate<Boolean> exactParts =
        signed -> a.has(signed) && b.has(signed) && partsFit(opcode, signed, a, b, factor);
    AddRecFacts addRec =
        new AddRecFacts(
                loop,
                a.start().apply(opcode, b.start()),
                a.step().apply(opcode, factor),
                Inference.RECURRENCE)
            .flaggedIf(
                Inference.FLAGS,
                signed -> operation.has(signed ? Flag.NSW : Flag.NUW) && exactParts.test(signed));
    record(
        result,
        addRec,
        signed ->
            exactParts.test(signed)
                && RangeArithmetic.neverOverflows(
                    opcode, signed, operands.get(0).range(), operands.get(1).range()));
  }

  /**
   * Given that an operation on two no-wrap recurrences does not overflow in some iteration, returns
   * whether computing the new start, and the new step if a back edge was taken, cannot overflow
   * either.
   */
  private static boolean partsFit(
      Opcode opcode, boolean signed, AddRecFacts a, AddRecFacts b, AddRecFacts.Part factor) {
    if (!signed && opcode != Opcode.SUB) {
      return true; // Neither is greater than the result.
    }
    // The start plus one step is a value that the operand has had, or is the result itself.
    boolean increments =
        opcode == Opcode.ADD
            && b.start().expression().equals(a.step().expression())
            && b.step().range().equals(Range.of(b.width(), 0));
    return (increments
            || RangeArithmetic.neverOverflows(opcode, signed, a.start().range(), b.start().range()))
        && RangeArithmetic.neverOverflows(opcode, signed, a.step().range(), factor.range());
  }

  private void cast(Register result, Instruction cast, Range operand) {
    AddRecFacts a = knownFacts.addRec(cast.operand(0)).orElseThrow();
    boolean nonNegative = operand.isNonNegative() || cast.has(Flag.NNEG);
    Opcode opcode = cast.opcode();
    if (opcode != Opcode.TRUNC && !a.has(opcode == Opcode.SEXT)) {
      // The two extensions agree on what is not negative.
      opcode = opcode == Opcode.SEXT ? Opcode.ZEXT : Opcode.SEXT;
      if (!nonNegative || !a.has(opcode == Opcode.SEXT)) {
        return;
      }
    }
    Opcode used = opcode;
    int width = result.type().width();
    Inference rule = used == Opcode.TRUNC ? Inference.RECURRENCE : Inference.EXTENSION;
    AddRecFacts addRec =
        new AddRecFacts(a.loop(), a.start().cast(used, width), a.step().cast(used, width), rule)
            .flaggedIf(rule, signed -> used == Opcode.ZEXT || (used == Opcode.SEXT && signed));
    record(result, addRec, signed -> false);
  }

  /** Tries the remaining rules for flags, and then narrows the value by its recurrence. */
  private void record(Register value, AddRecFacts found, Predicate<Boolean> hasHeadroom) {
    if (!isUsable(found.start()) || !isUsable(found.step())) {
      return;
    }
    AddRecFacts known = knownFacts.addRec(value).map(found::withFlagsOf).orElse(found);
    Optional<BigInteger> count = knownFacts.maxBackedges(found.loop().header());
    AddRecFacts addRec =
        known
            .flaggedIf(
                Inference.TRIP_COUNT,
                signed -> count.isPresent() && fits(known, count.get(), signed))
            .flaggedIf(Inference.VARYING_START, signed -> varyingStart.prove(value, known, signed))
            .flaggedIf(Inference.HEADROOM, hasHeadroom);
    count.ifPresent(n -> knownFacts.narrow(value, addRec.rangeWithin(n), Inference.TRIP_COUNT));
    knownFacts.narrow(value, addRec.rangeByFlags(), Inference.NO_WRAP);
    knownFacts.narrow(value, addRec.bits(), Inference.RECURRENCE);
    boolean upwards = addRec.step().range().isNonNegative();
    knownFacts.setAddRec(
        value,
        addRec.flaggedIf(
            Inference.NON_NEGATIVE,
            signed ->
                upwards
                    && addRec.has(!signed)
                    && (signed ? knownFacts.boundsOf(value).range() : addRec.start().range())
                        .isNonNegative()));
    varyingStart.add(value, addRec);
  }

  private static boolean isUsable(AddRecFacts.Part part) {
    return !part.bounds().isEmpty() && Invariants.size(part.expression()) <= MAX_NODES;
  }

  private static boolean fits(AddRecFacts addRec, BigInteger count, boolean signed) {
    return Span.all(addRec.width(), signed)
        .contains(addRec.start().range().bounds(signed).plus(addRec.totalStep(count, signed)));
  }
}
