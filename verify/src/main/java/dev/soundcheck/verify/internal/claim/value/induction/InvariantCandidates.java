package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.claim.value.statement.Wrap;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Candidate invariants for each loop header. They need not be true: Houdini drops the false ones.
 */
final class InvariantCandidates {
  /** The most candidates for one header, beyond the plain ones. */
  private static final int MOST = 400;

  private static final List<Comparison> ORDERS =
      List.of(Comparison.ULE, Comparison.UGE, Comparison.SLE, Comparison.SGE);

  private final Terms terms;
  private final ClaimEncoder encoder;
  private final Scope scope;
  private final Ghosts ghosts;
  private final List<Statement> statements;
  private final Map<String, Region> regions = new LinkedHashMap<>();
  private final Map<String, List<Goal>> byHeader = new LinkedHashMap<>();
  private final Map<String, Goal> counterFits = new HashMap<>();
  private final List<Goal> plain = new ArrayList<>();
  private boolean widened;
  private @Nullable List<Goal> exact;
  private @Nullable RangeHints hints;

  InvariantCandidates(
      Terms terms,
      ClaimEncoder encoder,
      Scope scope,
      Region whole,
      Ghosts ghosts,
      List<Statement> statements) {
    this.terms = terms;
    this.encoder = encoder;
    this.scope = scope;
    this.ghosts = ghosts;
    this.statements = statements;
    for (Region region : whole.descendants()) {
      for (String header : region.headers()) {
        regions.put(header, region);
        byHeader.put(header, new ArrayList<>());
        addPlain(header);
        plain.addAll(at(header));
      }
    }
  }

  /**
   * Returns the candidates for a block. The list grows when {@link #all} or {@link #exact} is first
   * called.
   */
  List<Goal> at(String label) {
    return byHeader.getOrDefault(label, List.of());
  }

  /** Returns the candidates that no phi is poison, and that no recurrence wraps. */
  List<Goal> plain() {
    return plain;
  }

  /** Returns every candidate. */
  List<Goal> all() {
    if (!widened) {
      widened = true;
      regions.forEach((header, region) -> addWide(header, region, hints()));
    }
    return byHeader.values().stream()
        .flatMap(List::stream)
        .filter(goal -> goal.suits(Effort.WIDE))
        .toList();
  }

  /** Returns the {@link ExactRecurrences} of every loop, which {@link #all} leaves out. */
  List<Goal> exact() {
    if (exact == null) {
      exact = new ArrayList<>();
      ExactRecurrences candidates = new ExactRecurrences(terms, encoder);
      for (String header : regions.keySet()) {
        for (Instruction phi : scope.function().block(header).phis()) {
          List<Goal> goals =
              hints()
                  .recurrence(phi)
                  .map(found -> candidates.of(phi.name(), found))
                  .orElse(List.of());
          at(header).addAll(goals);
          exact.addAll(goals);
        }
      }
    }
    return exact;
  }

  private RangeHints hints() {
    if (hints == null) {
      hints = new RangeHints(scope, statements);
    }
    return hints;
  }

  /**
   * Returns the candidate that a natural loop's counter never overflows, which implies termination.
   */
  Optional<Goal> counterFits(String header) {
    return Optional.ofNullable(counterFits.get(header));
  }

  private void addPlain(String header) {
    for (Instruction phi : scope.function().block(header).phis()) {
      at(header)
          .add(
              Goal.guess(
                  () -> phi.result() + " is not poison",
                  frame -> frame.get(phi.name()).hasPoison(terms)));
    }
    for (StateKey ghost : ghosts.of(header)) {
      if (ghost instanceof Ghost.Wrapped || ghost instanceof Ghost.Overflowed) {
        Goal goal = Goal.guess(() -> "not " + ghost, frame -> isSet(ghost, frame));
        at(header).add(goal);
        if (ghost instanceof Ghost.Overflowed) {
          counterFits.put(header, goal);
        }
      }
    }
  }

  private void addWide(String header, Region region, RangeHints hints) {
    List<Goal> goals = new ArrayList<>();
    List<Instruction> phis =
        scope.function().block(header).phis().stream()
            .filter(phi -> Scope.isNumber(phi.type()))
            .toList();
    for (Instruction phi : phis) {
      StateKey key = new StateKey.Named(phi.name());
      for (Range range : hints.ranges(phi, region.blocks())) {
        goals.add(
            about(key, () -> " in " + range, bits -> ClaimEncoder.outside(terms, bits, range)));
      }
      for (KnownBits known : hints.bits(phi)) {
        goals.add(
            about(key, () -> " has bits " + known, bits -> ClaimEncoder.lacks(terms, bits, known)));
      }
      for (StateKey ghost : ghosts.of(header)) {
        if (ghost instanceof Ghost.Wrapped || ghost instanceof Ghost.Overflowed) {
          goals.add(
              Goal.guess(
                  () -> ghost + " poisons " + phi.result(),
                  frame -> encoder.unless(frame.lane(key), isSet(ghost, frame))));
        }
      }
      for (Operand other : related(phi, header, region)) {
        ORDERS.forEach(order -> goals.add(relation(key, order, other)));
        if (other instanceof Register register && phi.operands().contains(other)) {
          goals.add(
              Goal.guess(
                  () -> phi.result() + " is poison only if " + other + " is",
                  frame ->
                      encoder.unless(
                          frame.lane(new StateKey.Named(register.name())),
                          frame.lane(key).poison())));
          goals.add(
              Goal.guess(
                  () -> phi.result() + " is poison if " + other + " is",
                  frame ->
                      encoder.unless(
                          frame.lane(key), frame.get(register.name()).hasPoison(terms))));
        }
      }
    }
    for (Instruction phi : phis) {
      StateKey key = new StateKey.Named(phi.name());
      for (Ghost.Previous previous : ghosts.carriedInto(header).keySet()) {
        if (!scope.blockOf(previous.name()).equals(header)
            && scope.register(previous.name()).orElseThrow().type().equals(phi.type())) {
          ORDERS.forEach(order -> goals.add(relation(previous, order, key)));
        }
      }
      for (Instruction other : phis.subList(0, phis.indexOf(phi))) {
        if (other.type().equals(phi.type()) && goals.size() < MOST) {
          ORDERS.forEach(
              order -> goals.add(relation(key, order, new StateKey.Named(other.name()))));
        }
      }
    }
    for (StateKey ghost : ghosts.of(header)) {
      if (ghost instanceof Ghost.Wrapped wrapped
          && wrapped.recurrence().step() instanceof Expression.Literal step
          && step.value().signum() != 0) {
        goals.add(
            Goal.guess(
                () -> "unless " + ghost + ", it has moved one way",
                frame -> contradictsNoWrap(wrapped, step, frame)));
      }
    }
    if (counterFits.containsKey(header)) {
      hints
          .maxBackedges(header)
          .ifPresent(
              most ->
                  goals.add(
                      about(
                          new Ghost.Count(header),
                          () -> " <= " + most,
                          bits ->
                              most.bitLength() > bits.width()
                                  ? terms.bool(false)
                                  : terms.ult(terms.constant(bits.width(), most), bits))));
    }
    at(header).addAll(goals.subList(0, Math.min(MOST, goals.size())));
  }

  /**
   * Returns when a recurrence is marked as not wrapped, though it took too many steps or lies
   * behind its start.
   */
  private Term contradictsNoWrap(Ghost.Wrapped flag, Expression.Literal step, Frame frame) {
    Expression.Recurrence recurrence = flag.recurrence();
    BigInteger by =
        flag.wrap() == Wrap.NUW ? step.value() : Bits.signed(step.value(), step.width());
    Term count = frame.get(new Ghost.Count(recurrence.loop())).bits();
    Term most = terms.constant(count.width(), Bits.mask(step.width()).divide(by.abs()));
    Term turned =
        terms.or(frame.get(new Ghost.Overflowed(recurrence.loop())).bits(), terms.ult(most, count));
    if (flag.wrap() != Wrap.NW) {
      Comparison behind = flag.wrap() == Wrap.NSW ? Comparison.SLT : Comparison.ULT;
      Term start = encoder.value(recurrence.start(), frame).bits();
      turned =
          terms.or(
              turned,
              encoder.compare(
                  encoder.value(recurrence, frame).bits(),
                  by.signum() > 0 ? behind : behind.swapped(),
                  start));
    }
    return encoder.unless(frame.lane(flag), terms.and(terms.not(frame.get(flag).bits()), turned));
  }

  /**
   * Returns the phi's incoming values and the operands of the loop's comparisons that are
   * loop-invariant.
   */
  private Set<Operand> related(Instruction phi, String header, Region region) {
    Set<Operand> operands = new LinkedHashSet<>(phi.operands());
    for (String label : region.blocks()) {
      for (Instruction instruction : scope.function().block(label).instructions()) {
        if (instruction.opcode() == Opcode.ICMP) {
          operands.addAll(instruction.operands());
        }
      }
    }
    operands.removeIf(
        operand ->
            !operand.type().equals(phi.type())
                || (operand instanceof Register register
                    ? !scope.isSetBefore(register.name(), header)
                    : !(operand instanceof Constant constant
                        && constant.lanes().get(0) instanceof Lane.Bits)));
    return operands;
  }

  private Goal relation(StateKey key, Comparison order, Operand other) {
    if (other instanceof Register register) {
      return relation(key, order, new StateKey.Named(register.name()));
    }
    Term number = encoder.number(ValueTerms.of(terms, (Constant) other)).bits();
    return about(
        key,
        () -> " " + order.keyword() + " " + other,
        bits -> encoder.compare(bits, order.inverse(), number));
  }

  private Goal relation(StateKey left, Comparison order, StateKey right) {
    return Goal.guess(
        () -> left + " " + order.keyword() + " " + right,
        frame -> {
          LaneTerms a = encoder.number(frame.get(left));
          LaneTerms b = encoder.number(frame.get(right));
          return encoder.unless(
              a, encoder.unless(b, encoder.compare(a.bits(), order.inverse(), b.bits())));
        });
  }

  private Goal about(StateKey key, Supplier<String> text, UnaryOperator<Term> broken) {
    return Goal.guess(
        () -> key + text.get(),
        frame ->
            encoder.unless(frame.lane(key), broken.apply(encoder.number(frame.get(key)).bits())));
  }

  private Term isSet(StateKey flag, Frame frame) {
    return encoder.unless(frame.lane(flag), frame.get(flag).bits());
  }
}
