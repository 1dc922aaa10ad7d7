package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.analysis.Range;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Premise;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.claim.value.statement.Statement.Relation;
import dev.soundcheck.verify.internal.claim.value.statement.Wrap;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Statements of every kind about a function of narrow integers, some true and most false. */
final class RandomStatements {
  private final Scope scope;
  private final Random random;
  private final Set<Statement> statements = new LinkedHashSet<>();

  private RandomStatements(Scope scope, Random random) {
    this.scope = scope;
    this.random = random;
  }

  static List<Statement> about(Scope scope, Random random) {
    RandomStatements made = new RandomStatements(scope, random);
    for (Instruction instruction : scope.function().instructions()) {
      if (instruction.hasResult() && !(instruction.type() instanceof Type.Struct)) {
        made.ofValue(instruction.name(), instruction.type().width());
      }
    }
    scope.forest().loops().forEach(made::ofLoop);
    return made.statements.stream()
        .filter(statement -> scope.problem(statement).isEmpty())
        .toList();
  }

  private void ofValue(String name, int width) {
    // A range that leaves out one value is broken by the least slip.
    for (int i = 0; i < 3; i++) {
      statements.add(new Statement.InRange(name, Range.of(width, random.nextInt(16)).complement()));
    }
    statements.add(new Statement.NoWrap(name, random.nextBoolean()));
    Expression expression = expression(width, 2);
    statements.add(new Statement.Equal(name, random.nextBoolean(), expression));
    statements.add(
        new Statement.Flagged(
            name, random.nextInt(4) == 0, expression, pick(List.of(Wrap.values()))));
  }

  private void ofLoop(Loop loop) {
    for (int i = 0; i < 8; i++) {
      Expression count =
          i < 5
              ? Expression.Literal.natural(BigInteger.valueOf(random.nextInt(1 << i) + i / 2))
              : expression(1 + random.nextInt(4), 1);
      List<Premise> premises = new ArrayList<>();
      if (i % 4 == 3
          && expression(1 + random.nextInt(4), 1) instanceof Expression.Recurrence recurrence) {
        premises.add(new Premise.NoWrap(recurrence, pick(List.of(Wrap.values()))));
      }
      Optional<String> exiting =
          loop.exits().isEmpty() || i % 3 > 0
              ? Optional.empty()
              : Optional.of(pick(loop.exits()).from());
      statements.add(
          new Statement.Backedges(
              loop.header(), pick(List.of(Relation.values())), count, exiting, premises));
    }
    statements.add(
        new Statement.TripMultiple(loop.header(), BigInteger.valueOf(2L + random.nextInt(3))));
  }

  private Expression expression(int width, int depth) {
    int kind = depth == 0 ? 0 : random.nextInt(6);
    if (kind >= 3 && !scope.forest().loops().isEmpty()) {
      List<Expression> operands =
          Stream.generate(() -> expression(width, 0)).limit(kind == 5 ? 3 : 2).toList();
      return new Expression.Recurrence(operands, pick(scope.forest().loops()).header());
    }
    if (kind == 2) {
      return new Expression.Cast(
          pick(List.of(Opcode.TRUNC)),
          new Expression.Cast(
              pick(List.of(Opcode.ZEXT, Opcode.SEXT)),
              expression(Math.max(1, width - 1), depth - 1),
              width + 1),
          width);
    }
    if (kind > 0) {
      List<Expression> operands =
          Stream.generate(() -> expression(width, depth - 1)).limit(2 + random.nextInt(2)).toList();
      return new Expression.Operation(pick(List.of(Expression.Operator.values())), operands);
    }
    List<Register> registers =
        scope.function().parameters().stream()
            .map(Parameter::register)
            .filter(register -> register.type().equals(new Type.Int(width)))
            .toList();
    return registers.isEmpty() || random.nextInt(3) > 0
        ? new Expression.Literal(width, BigInteger.valueOf(random.nextInt(5) - 1L))
        : new Expression.Read(pick(registers));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
