package dev.soundcheck.verify.internal.claim.value.statement;

import dev.soundcheck.analysis.Fact;
import dev.soundcheck.analysis.Invariant;
import dev.soundcheck.analysis.Recurrence;
import java.util.List;
import java.util.Optional;

/** Puts what an analysis says into statements that can be checked. */
public final class Statements {
  private Statements() {}

  /** Returns the statement that is true exactly if {@code fact} is. */
  public static Statement of(Fact fact) {
    String subject = fact.subject();
    if (fact instanceof Fact.InRange in) {
      return new Statement.InRange(subject, in.range());
    }
    if (fact instanceof Fact.HasBits has) {
      return new Statement.HasBits(subject, has.bits());
    }
    if (fact instanceof Fact.NoWrap noWrap) {
      return new Statement.NoWrap(subject, noWrap.signed());
    }
    if (fact instanceof Fact.Recurs recurs) {
      return new Statement.Equal(subject, false, of(recurs.recurrence()));
    }
    if (fact instanceof Fact.MaxBackedges most) {
      return Statement.Backedges.atMost(subject, most.count());
    }
    Expression count = of(((Fact.ExactBackedges) fact).count());
    return new Statement.Backedges(
        subject, Statement.Relation.EXACTLY, count, Optional.empty(), List.of());
  }

  /** Returns a recurrence as an expression. */
  public static Expression.Recurrence of(Recurrence recurrence) {
    return new Expression.Recurrence(
        List.of(of(recurrence.start()), of(recurrence.step())), recurrence.loop());
  }

  private static Expression of(Invariant invariant) {
    if (invariant instanceof Invariant.Literal literal) {
      return new Expression.Literal(literal.width(), literal.value());
    }
    if (invariant instanceof Invariant.Read read) {
      return new Expression.Read(read.register());
    }
    if (invariant instanceof Invariant.Address address) {
      return new Expression.Address(address.pointer(), address.width());
    }
    if (invariant instanceof Invariant.Cast cast) {
      return new Expression.Cast(cast.opcode(), of(cast.operand()), cast.width());
    }
    Invariant.Binary binary = (Invariant.Binary) invariant;
    return new Expression.Operation(
        Expression.Operator.valueOf(binary.opcode().name()),
        List.of(of(binary.left()), of(binary.right())));
  }
}
