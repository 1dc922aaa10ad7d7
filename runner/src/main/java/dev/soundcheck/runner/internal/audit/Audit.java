package dev.soundcheck.runner.internal.audit;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import dev.soundcheck.verify.internal.claim.value.ValueWitness;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * Checks what ScalarEvolution said of a function.
 *
 * <p>ScalarEvolution takes each undef for one fixed value, as a compiler may. So arguments are
 * never undef here, and a witness that needs an undef is no refutation.
 */
public final class Audit {
  /** The subject of the entries that an audit stores. */
  public static final String SUBJECT = "opt " + ScevOutput.PASS;

  /** One statement, and the verdict on it. */
  public record Finding(ScevStatement said, Result result) {}

  private Audit() {}

  /** Returns a finding for each of {@code said}, in order. */
  public static List<Finding> check(
      Verifier verifier, IrFunction function, List<ScevStatement> said) {
    List<Finding> findings = new ArrayList<>();
    check(verifier, function, said, findings::add, settled -> {});
    return findings;
  }

  /** Gives {@code listener} a finding for each of {@code said}, in order and as they come. */
  static void check(
      Verifier verifier,
      IrFunction function,
      List<ScevStatement> said,
      Consumer<Finding> listener,
      IntConsumer progress) {
    List<Statement> statements = said.stream().flatMap(each -> each.statement().stream()).toList();
    Deque<ScevStatement> untold = new ArrayDeque<>(said);
    tellUnread(untold, listener);
    ValueClaim.checkAll(
        verifier,
        ValueClaim.inputs(verifier.options()).fixingUndef(),
        function,
        statements,
        result -> {
          listener.accept(new Finding(untold.removeFirst(), withoutUndefWitness(result)));
          tellUnread(untold, listener);
        },
        progress);
  }

  /** Reports the statements at the head of {@code untold} that could not be read. */
  private static void tellUnread(Deque<ScevStatement> untold, Consumer<Finding> listener) {
    while (!untold.isEmpty() && untold.getFirst().statement().isEmpty()) {
      ScevStatement unread = untold.removeFirst();
      listener.accept(new Finding(unread, Result.unsupported(unread.problem())));
    }
  }

  private static Result withoutUndefWitness(Result result) {
    return result.refutation().orElse(null) instanceof ValueWitness witness && witness.readsUndef()
        ? Result.unknown("it is false for some values of undef, among which LLVM may choose")
        : result;
  }

  /**
   * Asks {@code opt} again about the function of an entry that an audit stored.
   *
   * @return a refutation if it still says something false; nothing if the entry is not an audit's
   */
  public static Optional<Result> recheck(Opt opt, Verifier verifier, Entry entry) {
    if (!entry.subject().equals(Optional.of(SUBJECT))
        || !(entry.refutation() instanceof ValueWitness witness)) {
      return Optional.empty();
    }
    IrFunction function = witness.claim().function();
    OptResult printed = opt.print(IrPrinter.print(function), ScevOutput.PASS);
    List<ScevStatement> said = new ScevOutput(printed.err()).about(function).orElse(null);
    if (!printed.succeeded() || said == null) {
      return Optional.of(
          Result.unknown(
              printed.succeeded() ? opt + " said nothing of the function" : printed.problem()));
    }
    if (said.contains(ScevStatement.of(witness.claim().statement()))) {
      Optional<String> failure = witness.reproduce();
      if (failure.isPresent()) {
        return Optional.of(Result.refuted("replay", failure.get(), witness));
      }
    }
    List<Result> results = check(verifier, function, said).stream().map(Finding::result).toList();
    return Optional.of(
        Stream.concat(
                results.stream().filter(result -> result.verdict() == Verdict.REFUTED),
                results.stream().filter(result -> result.verdict() != Verdict.PROVED))
            .findFirst()
            .orElse(Result.proved("audit")));
  }

  static Options options(Verifier verifier) {
    return verifier.options().toBuilder().undefInputs(false).build();
  }
}
