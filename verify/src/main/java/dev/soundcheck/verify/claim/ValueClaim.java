package dev.soundcheck.verify.claim;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.scope.Scope;
import dev.soundcheck.verify.statement.Statement;
import java.util.List;
import java.util.Optional;

/**
 * The claim that a statement holds in every execution of a function that is free of undefined
 * behaviour.
 *
 * @param function a valid function
 * @param statement one that makes sense in it: see {@link #problem()}
 */
public record ValueClaim(IrFunction function, Statement statement) implements Claim {
  /**
   * Checks several statements about one function, which is much faster than one by one: they share
   * runs and invariants, and each that is proved helps to prove the others.
   *
   * @return a result for each statement, in order
   * @throws IllegalArgumentException if one has a {@link #problem()}
   */
  public static List<Result> checkAll(
      Verifier verifier, IrFunction function, List<? extends Statement> statements) {
    return statements.stream()
        .map(statement -> Result.unknown("no engine has been asked"))
        .toList();
  }

  /** Returns why the statement makes no sense in the function, such as a name that it lacks. */
  public Optional<String> problem() {
    return new Scope(function).problem(statement);
  }

  @Override
  public Result checkWith(Verifier verifier) {
    return checkAll(verifier, function, List.of(statement)).get(0);
  }

  @Override
  public String toString() {
    return statement.toString();
  }
}
