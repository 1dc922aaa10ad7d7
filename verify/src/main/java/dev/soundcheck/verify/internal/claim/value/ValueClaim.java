package dev.soundcheck.verify.internal.claim.value;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.SoundcheckFault;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.value.scope.InputSpace;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.claim.value.syntax.StatementReader;
import dev.soundcheck.verify.internal.claim.value.syntax.SyntaxError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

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
   * executions and invariants, and each proved statement is a lemma for the others.
   *
   * @return a result for each statement, in order
   * @throws IllegalArgumentException if one has a {@link #problem()}
   */
  public static List<Result> checkAll(
      Verifier verifier, IrFunction function, List<? extends Statement> statements) {
    List<Result> results = new ArrayList<>();
    checkAll(
        verifier, inputs(verifier.options()), function, statements, results::add, settled -> {});
    return results;
  }

  /**
   * As the other {@code checkAll}, but gives {@code listener} the results in order, each as soon as
   * it and all before it are final. The listener should be quick, since the search waits for it.
   *
   * @param progress told how many statements are settled, counting those that wait for earlier ones
   */
  public static void checkAll(
      Verifier verifier,
      InputSpace inputs,
      IrFunction function,
      List<? extends Statement> statements,
      Consumer<Result> listener,
      IntConsumer progress) {
    Optional<Unmodelled> gap = Scope.firstGap(function);
    if (gap.isPresent()) {
      statements.forEach(statement -> listener.accept(Result.unsupported(gap.get().toString())));
      return;
    }
    Scope scope = new Scope(function);
    for (Statement statement : statements) {
      scope
          .problem(statement)
          .ifPresent(
              problem -> {
                throw new IllegalArgumentException(statement + ": " + problem);
              });
    }
    List<Statement> distinct = List.copyOf(new LinkedHashSet<>(statements));
    Map<Statement, Result> results = new HashMap<>();
    Deque<Statement> untold = new ArrayDeque<>(statements);
    new StatementSearch(verifier, inputs, scope, distinct)
        .results(
            (result, index) -> {
              results.put(distinct.get(index), result);
              while (!untold.isEmpty() && results.containsKey(untold.getFirst())) {
                listener.accept(Objects.requireNonNull(results.get(untold.removeFirst())));
              }
              progress.accept(results.size());
            });
    if (!untold.isEmpty()) {
      throw new SoundcheckFault(untold.getFirst() + " got no result");
    }
  }

  /**
   * As {@link #checkAll}, but does not sample, and gives no statement time of its own. It suits a
   * caller that has many functions, and samples them itself.
   *
   * @param function one that is modelled for claims
   * @param statements ones with no {@link #problem()}
   */
  public static List<Result> checkJointly(
      Verifier verifier, IrFunction function, List<Statement> statements) {
    return new StatementSearch(
            verifier, inputs(verifier.options()), new Scope(function), statements)
        .jointResults();
  }

  /**
   * Reads a claim from the text that would follow {@code ; claim:}, such as {@code %i in [0,10)}.
   *
   * @throws InputException if the text is no statement about this function
   */
  public static ValueClaim read(IrFunction function, String text) {
    try {
      return new ValueClaim(function, StatementReader.read(text, new Scope(function)));
    } catch (SyntaxError e) {
      throw SourceText.of(text, "claim").error(e.offset(), e.length(), e.reason());
    }
  }

  /** Returns why the statement makes no sense in the function, such as a name that it lacks. */
  public Optional<String> problem() {
    return new Scope(function).problem(statement);
  }

  /** Returns the arguments that a verifier with these options considers. */
  public static InputSpace inputs(Options options) {
    return new InputSpace(options.poisonInputs(), options.undefInputs(), options.seed());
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
