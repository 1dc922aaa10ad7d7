package dev.soundcheck.verify.internal.claim.value.scope;

import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Premise;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.claim.value.statement.Wrap;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Checks that a statement's names exist, have the right types, and are set where it applies. */
public final class StatementValidator {
  private final Scope scope;
  private final Statement statement;
  private final String subject;
  private final List<String> problems = new ArrayList<>();

  public StatementValidator(Scope scope, Statement statement) {
    this.scope = scope;
    this.statement = statement;
    this.subject = statement.subject();
  }

  public Optional<String> problem() {
    boolean ofLoop =
        statement instanceof Statement.Backedges
            || statement instanceof Statement.TripMultiple
            || (statement instanceof Statement.Flagged && scope.isLabel(subject));
    if (ofLoop) {
      checkLoop();
    } else {
      scope
          .register(subject)
          .ifPresentOrElse(this::checkValue, () -> problems.add(missing(subject, "value")));
    }
    if (statement instanceof Statement.Flagged flagged) {
      checkFlag(flagged.expression(), flagged.wrap());
    }
    return problems.stream().findFirst();
  }

  private void checkLoop() {
    Loop loop = scope.forest().headedBy(subject).orElse(null);
    if (loop == null) {
      problems.add(notAHeader(subject));
      return;
    }
    statement.expressions().forEach(this::checkAtHeader);
    require(!Sites.isOnExit(statement), "'on exit' applies to a value, not to a loop");
    if (statement instanceof Statement.Backedges backedges) {
      require(
          backedges.exiting().isEmpty() || backedges.relation() != Statement.Relation.AT_MOST,
          "'from' goes with '==': a bound holds however the loop is left");
      backedges
          .exiting()
          .ifPresent(
              label ->
                  require(
                      loop.exits().stream().anyMatch(exit -> exit.from().equals(label)),
                      Names.local(label) + " does not leave the loop " + Names.local(subject)));
      for (Premise premise : backedges.premises()) {
        if (premise instanceof Premise.NoWrap noWrap) {
          checkFlag(noWrap.recurrence(), noWrap.wrap());
        }
      }
      checkBefore(backedges.count(), subject);
    }
  }

  private void checkValue(Register value) {
    Type type = value.type();
    boolean byLane =
        statement instanceof Statement.InRange || statement instanceof Statement.HasBits;
    if (!(Scope.isNumber(type) || (byLane && type instanceof Type.Vector))) {
      problems.add(value + " is " + type + ", not an integer or a pointer");
      return;
    }
    boolean onExit = false;
    int width = scope.width(type);
    if (statement instanceof Statement.InRange inRange) {
      width = inRange.range().width();
    } else if (statement instanceof Statement.HasBits hasBits) {
      width = hasBits.bits().width();
    } else if (statement instanceof Statement.Equal equal) {
      width = equal.expression().width();
      onExit = equal.onExit();
    } else if (statement instanceof Statement.Flagged flagged) {
      onExit = flagged.onExit();
    }
    require(
        width == scope.width(type), value + " is " + type + ", but the claim is about i" + width);
    if (onExit || statement instanceof Statement.NoWrap) {
      require(
          scope.loopOf(subject).isPresent(), value + " is not computed in a loop with one header");
    }
    for (Expression expression : statement.expressions()) {
      check(
          expression,
          name -> scope.isSetWith(name, subject),
          loop -> scope.flow().dominates(loop, scope.blockOf(subject)),
          subject);
    }
  }

  private void checkFlag(Expression expression, Wrap wrap) {
    boolean plain = wrap == Wrap.NUW || wrap == Wrap.NSW;
    boolean fits =
        expression instanceof Expression.Recurrence
            || (plain
                && expression instanceof Expression.Operation operation
                && (operation.operator() == Expression.Operator.ADD
                    || operation.operator() == Expression.Operator.MUL));
    require(fits, wrap + " applies to " + (plain ? "a sum, a product or " : "") + "a recurrence");
  }

  private void checkAtHeader(Expression expression) {
    check(
        expression,
        name -> scope.isSetBefore(name, subject),
        loop -> scope.flow().dominates(loop, subject),
        subject);
  }

  /** Checks an expression that must keep its value throughout the loop with {@code header}. */
  private void checkBefore(Expression expression, String header) {
    check(
        expression,
        name -> scope.isSetBefore(name, header),
        loop -> !loop.equals(header) && scope.flow().dominates(loop, header),
        header);
  }

  private void check(
      Expression expression, Predicate<String> isSet, Predicate<String> isEntered, String place) {
    if (expression.asRegister().isPresent()) {
      Register register = expression.asRegister().get();
      require(
          scope.register(register.name()).equals(Optional.of(register))
              && (expression instanceof Expression.Read
                  ? register.type() instanceof Type.Int
                  : register.type().equals(Type.POINTER)),
          missing(register.name(), "such integer"));
      require(
          isSet.test(register.name()),
          register + " is not always computed before " + Names.local(place));
    } else if (expression instanceof Expression.Address address) {
      require(
          address.pointer() instanceof Operand.Address global
              && scope.function().globals().containsKey(global.global()),
          scope.function() + " does not use " + address);
    } else if (expression instanceof Expression.Recurrence recurrence) {
      String loop = recurrence.loop();
      if (scope.forest().headedBy(loop).isEmpty()) {
        problems.add(notAHeader(loop));
        return;
      }
      require(
          isEntered.test(loop),
          "the loop " + Names.local(loop) + " is not always entered before " + Names.local(place));
      recurrence.operands().forEach(operand -> checkBefore(operand, loop));
    } else {
      expression.operands().forEach(operand -> check(operand, isSet, isEntered, place));
    }
  }

  private String notAHeader(String name) {
    return scope.isLabel(name)
        ? Names.local(name) + " is not the header of a loop"
        : missing(name, "block");
  }

  private String missing(String name, String kind) {
    return scope.function() + " has no " + kind + " " + Names.local(name);
  }

  private void require(boolean condition, String problem) {
    if (!condition) {
      problems.add(problem);
    }
  }
}
