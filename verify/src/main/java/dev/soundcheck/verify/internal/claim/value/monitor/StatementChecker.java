package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Premise;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.math.BigInteger;
import java.util.IdentityHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Checks statements in the interpreter's current state. Each method describes the violation, or
 * returns null if there is none.
 */
final class StatementChecker {
  private final Scope scope;
  private final RegisterInspector inspector;
  private final Counters counters;
  private final ExpressionEvaluator evaluator;
  private final IdentityHashMap<Statement, Previous> previous = new IdentityHashMap<>();

  private record Previous(long entry, @Nullable BigInteger value) {}

  StatementChecker(Scope scope, RegisterInspector inspector, Counters counters) {
    this.scope = scope;
    this.inspector = inspector;
    this.counters = counters;
    this.evaluator = new ExpressionEvaluator(inspector, counters);
  }

  /** Notes that iterations were skipped, so that the next values do not follow the last. */
  void jumped() {
    previous.clear();
  }

  /** Checks a statement about a value. */
  @Nullable String value(Statement statement) {
    String subject = statement.subject();
    if (statement instanceof Statement.InRange inRange) {
      return lanes(subject, inRange.range()::contains, inRange.range().width());
    }
    if (statement instanceof Statement.HasBits hasBits) {
      return lanes(subject, hasBits.bits()::contains, hasBits.bits().width());
    }
    BigInteger value = inspector.one(subject);
    if (statement instanceof Statement.NoWrap noWrap) {
      return step(noWrap, value);
    }
    if (value == null) {
      return null;
    }
    if (statement instanceof Statement.Equal equal) {
      BigInteger expected = evaluator.value(equal.expression());
      int width = equal.expression().width();
      return expected == null || expected.equals(value)
          ? null
          : is(subject, value, width) + ", not " + new Lane.Bits(expected).text(width);
    }
    return flag((Statement.Flagged) statement);
  }

  /** Checks a bound at the start of an iteration. */
  @Nullable String iteration(Statement.Backedges bound) {
    BigInteger count = count(bound);
    BigInteger taken = taken(bound);
    return count == null || taken.compareTo(count) <= 0
        ? null
        : Names.local(bound.subject())
            + " takes back edge number "
            + taken
            + ", but the count is "
            + count;
  }

  /** Checks a bound, given that its loop never ends. */
  @Nullable String forEver(Statement.Backedges bound) {
    BigInteger count = bound.premises().isEmpty() ? count(bound) : null;
    return count == null
        ? null
        : Names.local(bound.subject()) + " goes round for ever, but the count is " + count;
  }

  /** Checks a statement as a loop is left. */
  @Nullable String exit(Statement statement) {
    String loop = Names.local(statement.subject());
    if (statement instanceof Statement.Backedges backedges) {
      BigInteger count = count(backedges);
      BigInteger taken = taken(statement);
      boolean excused =
          backedges.relation() == Statement.Relation.EXACTLY_OR_ZERO && taken.signum() == 0;
      return count == null || excused || taken.equals(count)
          ? null
          : loop + " is left after " + taken + " back edges, but the count is " + count;
    }
    if (statement instanceof Statement.TripMultiple multiple) {
      BigInteger trips = taken(statement).add(BigInteger.ONE);
      return trips.mod(multiple.factor()).signum() == 0
          ? null
          : loop + " is left after " + trips + " trips";
    }
    return scope.isLabel(statement.subject())
        ? flag((Statement.Flagged) statement)
        : value(statement);
  }

  private @Nullable String lanes(String subject, Predicate<BigInteger> allowed, int width) {
    for (Lane lane : inspector.many(subject)) {
      if (lane instanceof Lane.Bits bits && !allowed.test(bits.unsigned())) {
        boolean vector = scope.register(subject).orElseThrow().type() instanceof Type.Vector;
        return (vector ? "a lane of " : "") + is(subject, bits.unsigned(), width);
      }
    }
    return null;
  }

  private @Nullable String step(Statement.NoWrap statement, @Nullable BigInteger b) {
    String subject = statement.subject();
    long entry = counters.of(scope.loopOf(subject).orElseThrow().header()).entries();
    Previous before = previous.put(statement, new Previous(entry, b));
    BigInteger a = before == null || before.entry != entry ? null : before.value;
    if (a == null || b == null) {
      return null;
    }
    int width = scope.width(scope.register(subject).orElseThrow().type());
    BigInteger step = ExpressionEvaluator.wrapped(b.subtract(a), width);
    UnaryOperator<BigInteger> view =
        x -> statement.signed() ? ExpressionEvaluator.signed(x, width) : x;
    return ExpressionEvaluator.fits(view.apply(a).add(view.apply(step)), width, statement.signed())
        ? null
        : Names.local(subject)
            + " wraps from "
            + view.apply(a)
            + " to "
            + view.apply(b)
            + " by a step of "
            + view.apply(step);
  }

  private @Nullable String flag(Statement.Flagged flagged) {
    String how = evaluator.wrapping(flagged.expression(), flagged.wrap());
    return how == null || how.isEmpty()
        ? null
        : flagged.expression() + " wraps at i" + flagged.expression().width() + ": " + how;
  }

  private @Nullable BigInteger count(Statement.Backedges backedges) {
    for (Premise premise : backedges.premises()) {
      if (!evaluator.holds(premise)) {
        return null;
      }
    }
    return evaluator.value(backedges.count());
  }

  private BigInteger taken(Statement statement) {
    return counters.of(statement.subject()).backedges();
  }

  private static String is(String subject, BigInteger value, int width) {
    return Names.local(subject) + " is " + new Lane.Bits(value).text(width);
  }
}
