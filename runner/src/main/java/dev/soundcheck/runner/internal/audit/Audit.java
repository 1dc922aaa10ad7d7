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
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Checks what ScalarEvolution said of a function.
 *
 * <p>It takes each undef for one fixed value, as a compiler may. So arguments are never undef here,
 * and a witness that needs an undef is no refutation.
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
    List<Statement> statements = said.stream().flatMap(each -> each.statement().stream()).toList();
    Iterator<Result> results =
        ValueClaim.checkAll(verifier.withOptions(options(verifier)), function, statements)
            .iterator();
    List<Finding> findings = new ArrayList<>();
    for (ScevStatement each : said) {
      Result result =
          each.statement().isPresent() ? results.next() : Result.unsupported(each.problem());
      if (result.refutation().orElse(null) instanceof ValueWitness witness
          && witness.readsUndef()) {
        result =
            Result.unknown("it is false for some readings of undef, among which LLVM may choose");
      }
      findings.add(new Finding(each, result));
    }
    return findings;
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
