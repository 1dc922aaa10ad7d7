package dev.soundcheck.runner.internal.command;

import dev.soundcheck.counterexamples.internal.export.CheckLines;
import dev.soundcheck.counterexamples.internal.export.LitExpectations;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs {@code opt} on exported lit tests, to fill in their checks and to say what it folds. */
public final class LitChecker {
  private static final String PASS = "instcombine";

  private final Opt opt;
  private final Verifier verifier;
  private final Consumer<String> remarks;
  private ExitStatus status = ExitStatus.SUCCESS;

  /**
   * @param remarks is told what became of the tests, a line at a time
   * @throws UsageException if {@code opt} cannot be run
   */
  public LitChecker(Opt opt, Verifier verifier, Consumer<String> remarks) {
    opt.version();
    this.opt = opt;
    this.verifier = verifier;
    this.remarks = remarks;
  }

  /** Returns {@link ExitStatus#REFUTED} once a test has been miscompiled. */
  ExitStatus status() {
    return status;
  }

  /** Returns the tests with their checks, or as they are if {@code opt} fails on them. */
  String withChecks(String tests, LitExpectations expected) {
    OptResult result = opt.transform(tests, PASS);
    if (!result.succeeded()) {
      remarks.accept("soundcheck: error: no checks were written, as " + result.problem());
      status = status.and(result.failure(Origin.ofFile("")).status());
      return tests;
    }
    List<IrFunction> before = IrReader.read(SourceText.of(tests, "tests")).functions();
    IrModule after = IrReader.read(SourceText.of(result.out(), opt.executable()));
    positive(
        before.stream().filter(test -> expected.isPositive(test.name())).toList(), after, expected);
    miscompiled(before, after, expected);
    return CheckLines.fill(tests, result.out(), opt.pipeline(PASS));
  }

  private void positive(List<IrFunction> tests, IrModule after, LitExpectations expected) {
    if (tests.isEmpty()) {
      return;
    }
    OptResult result =
        opt.transform(expected.foldedModule(tests.stream().map(IrFunction::name).toList()), PASS);
    if (!result.succeeded()) {
      remarks.accept(
          "soundcheck: note: it is not known which tests are folded, as " + result.problem());
      return;
    }
    IrModule targets = IrReader.read(SourceText.of(result.out(), opt.executable()));
    List<String> missed = new ArrayList<>();
    for (IrFunction test : tests) {
      Optional<Boolean> folded =
          after
              .function(test.name())
              .flatMap(
                  ours ->
                      targets
                          .function(test.name())
                          .map(theirs -> expected.isFolded(test, ours, theirs)));
      if (!folded.orElse(false)) {
        missed.add(test.name());
      }
    }
    remarks.accept(
        "soundcheck: note: "
            + opt
            + " folds "
            + (tests.size() - missed.size())
            + " of "
            + tests.size()
            + " positive tests");
    missed.forEach(name -> remarks.accept("  not folded yet   " + Names.global(name)));
  }

  /**
   * Another fold may rightly change a negative test, so a change is wrong only if it is refuted.
   */
  private void miscompiled(List<IrFunction> tests, IrModule after, LitExpectations expected) {
    List<String> lines = new ArrayList<>();
    int negative = 0;
    int wrong = 0;
    for (IrFunction test : tests) {
      Result result =
          after
              .function(test.name())
              .map(ours -> verifier.check(new Refinement(test, ours)))
              .orElse(Result.unknown("it is not in the output"));
      boolean isNegative = expected.isNegative(test.name());
      negative += isNegative ? 1 : 0;
      if (result.verdict() == Verdict.REFUTED) {
        wrong += isNegative ? 1 : 0;
        status = status.and(ExitStatus.REFUTED);
        lines.add("  wrongly folded   " + test + ": " + result.reason());
      } else if (result.verdict() != Verdict.PROVED && isNegative) {
        status = status.and(ExitStatus.UNDECIDED);
        lines.add("  not decided      " + test + ": " + result.reason());
      }
    }
    if (negative > 0 || !lines.isEmpty()) {
      remarks.accept(
          "soundcheck: note: "
              + opt
              + " wrongly folds "
              + wrong
              + " of "
              + negative
              + " negative tests");
      lines.forEach(remarks);
    }
  }
}
