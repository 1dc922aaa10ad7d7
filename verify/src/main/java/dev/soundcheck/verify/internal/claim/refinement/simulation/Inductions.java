package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.encode.memory.Distance;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The induction variables of the two loops that meet at a head, and how their iterations line up.
 */
final class Inductions {
  private static final int GREATEST_FACTOR = 64;

  private final Terms terms;

  /** What each induction variable gains in one iteration of its own loop. */
  private final Map<Slot, Term> steps = new LinkedHashMap<>();

  private final int factor;

  /**
   * @param state the state at the head, in which each slot that may change is a variable
   * @param born when those variables were made
   */
  Inductions(
      Context context,
      Evaluator source,
      Evaluator target,
      Joint state,
      List<Slot> changing,
      int born) {
    this.terms = context.terms;
    for (Evaluator side : List.of(source, target)) {
      Peek peek = new Peek(context, side, state);
      for (Slot slot : changing) {
        if (slot.isSource() == side.side().isSource()
            && Scope.isNumber(slot.type())
            && slot.in(state).isStable()) {
          nextOf(side.side().scope(), slot.register())
              .flatMap(peek::valueOf)
              .map(lanes -> lanes.get(slot.lane()))
              .filter(Scalar::isStable)
              .map(next -> Distance.between(terms, slot.in(state).bits(), next.bits()).term(terms))
              .filter(
                  step -> !step.isZero() && step.width() > 1 && context.symbols.isOlder(step, born))
              .ifPresent(step -> steps.put(slot, step));
        }
      }
    }
    factor =
        findFactor(
            source.side().loopAround(state.source().label()),
            target.side().loopAround(state.target().label()));
  }

  /** Returns what a phi of a loop's header takes along its back edges, if that is one operand. */
  private static Optional<Operand> nextOf(Scope scope, Register register) {
    String header = scope.blockOf(register.name());
    return scope
        .definition(register.name())
        .filter(phi -> phi.opcode() == Opcode.PHI)
        .map(
            phi ->
                phi.labels().stream()
                    .filter(from -> scope.flow().isRetreating(from, header))
                    .map(phi::incoming)
                    .distinct()
                    .toList())
        .filter(operands -> operands.size() == 1)
        .map(operands -> operands.get(0));
  }

  /** Returns how many iterations of the source one of the target seems to stand for. */
  int factor() {
    return factor;
  }

  Set<Slot> slots() {
    return steps.keySet();
  }

  /** Returns what a slot gains from one visit of the head to the next. */
  Term stride(Slot slot) {
    Term step = Objects.requireNonNull(steps.get(slot));
    return terms.mul(step, terms.constant(step.width(), slot.isSource() ? factor : 1));
  }

  /** Returns the step of a slot in its own loop, or 0 if it has no small constant one. */
  long constantStep(Slot slot) {
    Term step = steps.get(slot);
    BigInteger value =
        step == null || !step.isConstant()
            ? BigInteger.ZERO
            : Bits.signed(step.value(), step.width());
    return value.bitLength() < Integer.SIZE ? value.longValue() : 0;
  }

  private long constantStride(Slot slot) {
    return constantStep(slot) * (slot.isSource() ? factor : 1);
  }

  /**
   * Returns the variable in whose terms most others can be stated: a slow one, and then a wide one.
   */
  Optional<Slot> leader() {
    return steps.keySet().stream()
        .filter(slot -> constantStep(slot) != 0 && !Type.isVector(slot.register().type()))
        .min(
            Comparator.<Slot>comparingLong(slot -> Math.abs(constantStride(slot)))
                .thenComparing(slot -> -stride(slot).width()));
  }

  /** Returns what a slot gains for each unit that the leader does, if that is a whole number. */
  Optional<Term> ratio(Slot slot, Slot leader) {
    long unit = constantStride(leader);
    Term step = Objects.requireNonNull(steps.get(slot));
    long count = slot.isSource() ? factor : 1;
    if (constantStep(slot) != 0 && constantStride(slot) % unit == 0) {
      return Optional.of(terms.constant(step.width(), constantStride(slot) / unit));
    }
    return count % unit == 0
        ? Optional.of(terms.mul(step, terms.constant(step.width(), count / unit)))
        : Optional.empty();
  }

  /**
   * An unrolled loop keeps the source's variables, with longer steps. A vectorised one has a new
   * counter, whose step is the factor.
   */
  private int findFactor(List<Instruction> sourceLoop, List<Instruction> targetLoop) {
    List<Slot> ours =
        steps.keySet().stream().filter(slot -> slot.isSource() && constantStep(slot) != 0).toList();
    List<Slot> theirs =
        steps.keySet().stream()
            .filter(
                slot ->
                    !slot.isSource()
                        && constantStep(slot) != 0
                        && !Type.isVector(slot.register().type()))
            .toList();
    for (Slot slot : theirs) {
      Optional<Slot> namesake =
          ours.stream()
              .filter(each -> each.isNamesakeOf(slot) && each.type().equals(slot.type()))
              .max(Comparator.comparingInt(slot::likeness));
      if (namesake.isPresent() && constantStep(slot) % constantStep(namesake.get()) == 0) {
        return bounded(constantStep(slot) / constantStep(namesake.get()));
      }
    }
    long counter =
        theirs.stream()
            .filter(slot -> slot.type() instanceof Type.Int)
            .mapToLong(slot -> Math.abs(constantStep(slot)))
            .min()
            .orElse(1);
    boolean isLarger = targetLoop.size() > sourceLoop.size() + 1 && !ours.isEmpty();
    return Stream.of(Opcode.LOAD, Opcode.STORE, Opcode.CALL)
                .anyMatch(
                    opcode ->
                        lanes(sourceLoop, opcode) > 0
                            && lanes(targetLoop, opcode) >= counter * lanes(sourceLoop, opcode))
            || (hasVectors(targetLoop) && !hasVectors(sourceLoop))
            || (isLarger
                && ours.stream()
                    .noneMatch(
                        each ->
                            Math.abs(constantStep(each)) == counter
                                || each.type().equals(Type.POINTER)))
        ? bounded(counter)
        : 1;
  }

  /** Returns how many scalar instructions a loop's instructions of one opcode amount to. */
  private static long lanes(List<Instruction> loop, Opcode opcode) {
    return loop.stream()
        .filter(each -> each.opcode() == opcode)
        .mapToLong(
            each ->
                Math.max(
                    1,
                    Type.laneTypes(opcode == Opcode.STORE ? each.operand(0).type() : each.type())
                        .size()))
        .sum();
  }

  private static boolean hasVectors(List<Instruction> loop) {
    return loop.stream()
        .anyMatch(
            each ->
                Type.isVector(each.type())
                    || each.operands().stream().anyMatch(operand -> Type.isVector(operand.type())));
  }

  private static int bounded(long factor) {
    return factor >= 1 && factor <= GREATEST_FACTOR ? (int) factor : 1;
  }
}
