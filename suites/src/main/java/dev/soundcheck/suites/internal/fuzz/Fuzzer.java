package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.internal.format.Linker;
import dev.soundcheck.counterexamples.internal.kinds.Kinds;
import dev.soundcheck.counterexamples.internal.shrink.InputShrinker;
import dev.soundcheck.generators.internal.Feature;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.SoundcheckFault;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Runs the units of a campaign. Many threads may share a fuzzer. */
public final class Fuzzer implements AutoCloseable {
  private static final int CANDIDATES_AT_ONCE = 32;

  private final Campaign campaign;
  private final Opt.Version version;
  private final Dialect dialect;
  private final FuzzTarget subject;
  private final Opt opt;
  private final Cases cases;
  private final Verifier verifier;

  /**
   * Asks {@code opt} for its version, and tries the passes on an empty module.
   *
   * @throws UsageException if {@code opt} cannot be run, or does not know the passes
   */
  public Fuzzer(Campaign campaign) {
    this(campaign, Instant.MAX);
  }

  /** As the other constructor, but throws {@link Batches.OutOfTime} at {@code deadline}. */
  Fuzzer(Campaign campaign, Instant deadline) {
    this.campaign = campaign;
    opt = new Opt(campaign.opt());
    subject = FuzzTarget.of(campaign.passes());
    Batches probes = new Batches(opt, subject, campaign.checking().optTime(), deadline);
    version = probes.version();
    dialect = new Dialect(version.major());
    OptResult probe = probes.run(List.of());
    if (!probe.succeeded()) {
      throw new UsageException(probe.problem());
    }
    cases = new Cases(campaign, dialect);
    verifier = new Verifier(campaign.options());
  }

  /** Returns the campaign, with no more functions than its source has. */
  Campaign campaign() {
    return campaign.withCases(cases.count());
  }

  /** Returns the functions of one unit. */
  public List<IrFunction> functions(long unit) {
    return functions(unit, Instant.MAX);
  }

  private List<IrFunction> functions(long unit, Instant deadline) {
    long first = unit * campaign.unitSize();
    return LongStream.range(first, first + Math.min(campaign.unitSize(), cases.count() - first))
        .takeWhile(index -> Instant.now().isBefore(deadline))
        .mapToObj(cases::get)
        .toList();
  }

  /**
   * Runs one unit, or as much of it as there is time for.
   *
   * @param found told of each finding at once, so that an interruption loses none
   * @throws CancellationException if the user interrupted {@code opt}
   */
  public UnitReport run(long unit, Instant deadline, Consumer<OptFailure> found) {
    UnitReport report = UnitReport.empty(unit);
    Batches batches = new Batches(opt, subject, campaign.checking().optTime(), deadline);
    List<Batches.Answer> answers;
    try {
      // Generating gets a third of the time that is left, or a short campaign would check nothing.
      Instant now = Instant.now();
      answers =
          batches.ask(functions(unit, now.plus(Duration.between(now, deadline).dividedBy(3))));
    } catch (Batches.OutOfTime e) {
      return report;
    }
    long number = unit * campaign.unitSize();
    for (Batches.Answer answer : answers) {
      if (Instant.now().isAfter(deadline)) {
        break;
      }
      report.count("functions");
      Feature.of(answer.function())
          .forEach(shape -> report.shapes().merge(shape.toString(), 1L, Long::sum));
      Optional<OptFailure> finding = Optional.empty();
      try {
        finding = examine(number++, answer, report, batches, within(deadline));
      } catch (CancellationException | UsageException e) {
        throw e;
      } catch (RuntimeException | StackOverflowError e) {
        report.faults().add(e + "\n" + IrPrinter.print(answer.function()));
      }
      finding.ifPresent(found.andThen(report.findings()::add));
    }
    return report;
  }

  /** Returns a verifier whose time-out does not reach far past {@code deadline}. */
  private Verifier within(Instant deadline) {
    Instant now = Instant.now();
    if (now.plus(verifier.options().timeout()).isBefore(deadline)) {
      return verifier;
    }
    Duration left = Duration.ofMillis(Math.max(1, Duration.between(now, deadline).toMillis()));
    return verifier.withOptions(verifier.options().toBuilder().timeout(left).build());
  }

  private Optional<OptFailure> examine(
      long number, Batches.Answer answer, UnitReport report, Batches batches, Verifier timed) {
    if (answer.breakdown().isPresent()) {
      OptResult breakdown = answer.breakdown().get();
      boolean refused = breakdown.ending() == OptResult.Ending.REJECTED;
      report.count(refused ? "refused" : "crashed");
      return refused ? Optional.empty() : Optional.of(crash(answer.function(), breakdown, batches));
    }
    List<Result> results = answer.claims().checkWith(timed);
    if (results.isEmpty()) {
      report.count(campaign.isAudit() ? "without-statement" : "unchanged");
    } else if (campaign.isAudit()) {
      report.count("audited");
    }
    results.forEach(result -> report.count(result.verdict().toString()));
    results.stream()
        .filter(result -> ExitStatus.of(result.verdict()) == ExitStatus.UNDECIDED)
        .findFirst()
        .filter(result -> report.undecided().size() < UnitReport.MOST_UNDECIDED)
        .ifPresent(
            result ->
                report
                    .undecided()
                    .add(
                        new UnitReport.Undecided(
                            number, result.verdict(), result.reason(), text(answer))));
    return results.stream()
        .filter(result -> result.verdict() == Verdict.REFUTED)
        .findFirst()
        .filter(result -> !isKnown(result, report))
        .map(result -> miscompile(answer.function(), result, batches));
  }

  /** Failures by poison bytes are so common that a unit shrinks and stores only its first. */
  private boolean isKnown(Result result, UnitReport report) {
    return report.findings().stream().anyMatch(f -> f.cause().equals(MemoryHabits.POISON_BYTES))
        && MemoryHabits.explain(result.refutation().orElseThrow(), verifier);
  }

  /** Returns the function as a module, with what {@code opt} made of it as its target. */
  private static String text(Batches.Answer answer) {
    return answer
        .claims()
        .target()
        .filter(target -> target.unmodelled().isEmpty())
        .map(target -> Linker.ofPair(answer.function(), target, "").text())
        .orElseGet(() -> IrPrinter.print(answer.function()));
  }

  private OptFailure miscompile(IrFunction function, Result result, Batches batches) {
    Refutation found = result.refutation().orElseThrow();
    Refutation refutation = campaign.checking().shrink() ? shrink(function, found, batches) : found;
    Entry.Builder entry =
        Entry.builder(refutation)
            .subject(subject.name())
            .seed(campaign.seed())
            .field("llvm", version.text());
    String cause = Causes.of(refutation, verifier);
    if (refutation.claim() instanceof Refinement pair) {
      Optional<String> excuse = OlderSemantics.excuse(pair, dialect, verifier);
      excuse.ifPresent(change -> entry.field("newer-semantics", change));
      cause += excuse.isPresent() ? ", by newer semantics" : "";
    }
    String reason =
        refutation
            .reproduce()
            .orElseThrow(() -> new SoundcheckFault("the shrunk witness does not break its claim"));
    return new OptFailure(cause, reason, entry.field("cause", cause).build().text(), true);
  }

  /**
   * Shrinks the input, asking {@code opt} again at each step. A last run on the function alone
   * gives the entry the name {@code f}, in place of the function's number in a batch.
   */
  private Refutation shrink(IrFunction function, Refutation found, Batches batches) {
    AtomicReference<Refutation> best = new AtomicReference<>(found);
    boolean habit = MemoryHabits.explain(found, verifier);
    Predicate<Batches.Answer> fails =
        answer -> {
          Optional<Refutation> again =
              answer
                  .claims()
                  .failLike(Objects.requireNonNull(best.get()), verifier)
                  .filter(other -> habit || !MemoryHabits.explain(other, verifier));
          again.ifPresent(best::set);
          return again.isPresent();
        };
    try {
      Batches.Answer alone = batches.askAsNamed(smallest(function, fails, batches));
      alone.claims().failLike(Objects.requireNonNull(best.get()), verifier).ifPresent(best::set);
    } catch (Batches.OutOfTime ignored) {
      // The smallest failure so far is stored.
    }
    return Kinds.shrinkWitness(Objects.requireNonNull(best.get()));
  }

  /** A hang is left as it is, since each step of shrinking it would wait for the time limit. */
  private OptFailure crash(IrFunction function, OptResult breakdown, Batches batches) {
    String cause = complaint(breakdown);
    IrFunction small =
        campaign.checking().shrink() && breakdown.ending() == OptResult.Ending.CRASHED
            ? smallest(
                function,
                answer -> answer.breakdown().map(this::complaint).equals(Optional.of(cause)),
                batches)
            : function;
    String text = IrPrinter.print(small.withDeclaration(small.declaration().withName("f")));
    return new OptFailure(cause, breakdown.problem(), text, false);
  }

  /** Returns what went wrong, without the names that differ from one function to the next. */
  private String complaint(OptResult breakdown) {
    return breakdown.problem().replace(campaign.opt(), "opt").replaceAll("case\\.\\d+", "f");
  }

  private IrFunction smallest(
      IrFunction function, Predicate<Batches.Answer> fails, Batches batches) {
    return InputShrinker.inBatches(
        function.withDeclaration(function.declaration().withName("f")),
        CANDIDATES_AT_ONCE,
        candidates -> {
          List<Batches.Answer> answers = batches.askInTime(candidates);
          return IntStream.range(0, answers.size())
              .takeWhile(i -> batches.hasTime())
              .filter(i -> fails.test(answers.get(i)))
              .findFirst()
              .orElse(-1);
        });
  }

  @Override
  public void close() {
    verifier.close();
  }
}
