package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.internal.kinds.Kinds;
import dev.soundcheck.counterexamples.internal.shrink.InputShrinker;
import dev.soundcheck.generators.internal.Feature;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.SoundcheckFault;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Runs the units of a campaign. Many threads may share one. */
public final class Fuzzer implements AutoCloseable {
  private static final int CANDIDATES_AT_ONCE = 32;

  private final Campaign campaign;
  private final Opt.Version version;
  private final Dialect dialect;
  private final FuzzTarget subject;
  private final Batches batches;
  private final Cases cases;
  private final Verifier verifier;

  /**
   * Prepares to hunt.
   *
   * @throws UsageException if {@code opt} cannot be run, or does not know the passes
   */
  public Fuzzer(Campaign campaign) {
    Opt opt = new Opt(campaign.opt());
    this.campaign = campaign;
    version = opt.version();
    dialect = new Dialect(version.major());
    subject = FuzzTarget.of(campaign.passes());
    OptResult probe = subject.run(opt, "");
    if (!probe.succeeded()) {
      throw new UsageException(probe.problem());
    }
    batches = new Batches(opt, subject, campaign.checking().optTime());
    cases = new Cases(campaign, dialect);
    verifier = new Verifier(campaign.options());
  }

  /** Returns the campaign, with no more functions than its source has. */
  Campaign campaign() {
    return campaign.withCases(cases.count());
  }

  String version() {
    return version.text();
  }

  /** Returns the functions of one unit. */
  public List<IrFunction> functions(long unit) {
    long first = unit * campaign.unitSize();
    return LongStream.range(first, first + Math.min(campaign.unitSize(), cases.count() - first))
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
    UnitReport report =
        new UnitReport(
            unit, new TreeMap<>(), new TreeMap<>(), new ArrayList<>(), new ArrayList<>());
    for (Batches.Answer answer : batches.ask(functions(unit))) {
      if (Instant.now().isAfter(deadline)) {
        break;
      }
      report.counts().merge("functions", 1L, Long::sum);
      Feature.of(answer.function())
          .forEach(shape -> report.shapes().merge(shape.toString(), 1L, Long::sum));
      Optional<OptFailure> finding = Optional.empty();
      try {
        finding = examine(answer, report.counts());
      } catch (CancellationException | UsageException e) {
        throw e;
      } catch (RuntimeException | StackOverflowError e) {
        report.faults().add(e + "\n" + IrPrinter.print(answer.function()));
      }
      finding.ifPresent(found.andThen(report.findings()::add));
    }
    return report;
  }

  private Optional<OptFailure> examine(Batches.Answer answer, Map<String, Long> counts) {
    if (answer.breakdown().isPresent()) {
      OptResult breakdown = answer.breakdown().get();
      boolean refused = breakdown.ending() == OptResult.Ending.REJECTED;
      counts.merge(refused ? "refused" : "crashed", 1L, Long::sum);
      return refused ? Optional.empty() : Optional.of(crash(answer.function(), breakdown));
    }
    List<Result> results = answer.claims().checkWith(verifier);
    results.forEach(result -> counts.merge(result.verdict().toString(), 1L, Long::sum));
    return results.stream()
        .filter(result -> result.verdict() == Verdict.REFUTED)
        .findFirst()
        .map(result -> miscompile(answer.function(), result));
  }

  private OptFailure miscompile(IrFunction function, Result result) {
    Refutation found = result.refutation().orElseThrow();
    Refutation refutation = campaign.checking().shrink() ? shrink(function, found) : found;
    Entry.Builder entry =
        Entry.builder(refutation)
            .subject(subject.name())
            .seed(campaign.seed())
            .field("llvm", version.text());
    String cause = Causes.of(refutation);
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
   * A last run on the function alone gives the entry its own name, and not its place in a batch.
   */
  private Refutation shrink(IrFunction function, Refutation found) {
    AtomicReference<Refutation> best = new AtomicReference<>(found);
    Predicate<Batches.Answer> fails =
        answer -> {
          Optional<Refutation> again =
              answer.claims().failLike(Objects.requireNonNull(best.get()), verifier);
          again.ifPresent(best::set);
          return again.isPresent();
        };
    Batches.Answer alone = batches.askAsNamed(smallest(function, fails));
    Refutation last = Objects.requireNonNull(best.get());
    return Kinds.shrinkWitness(alone.claims().failLike(last, verifier).orElse(last));
  }

  /** A hang is left as it is, since each step of shrinking it would wait for the time limit. */
  private OptFailure crash(IrFunction function, OptResult breakdown) {
    String cause = complaint(breakdown);
    IrFunction small =
        campaign.checking().shrink() && breakdown.ending() == OptResult.Ending.CRASHED
            ? smallest(
                function,
                answer -> answer.breakdown().map(this::complaint).equals(Optional.of(cause)))
            : function;
    String text = IrPrinter.print(small.withDeclaration(small.declaration().withName("f")));
    return new OptFailure(cause, breakdown.problem(), text, false);
  }

  /** Returns what went wrong, without the names that differ from one function to the next. */
  private String complaint(OptResult breakdown) {
    return breakdown.problem().replace(campaign.opt(), "opt").replaceAll("case\\.\\d+", "f");
  }

  private IrFunction smallest(IrFunction function, Predicate<Batches.Answer> fails) {
    return InputShrinker.inBatches(
        function.withDeclaration(function.declaration().withName("f")),
        CANDIDATES_AT_ONCE,
        candidates -> {
          List<Batches.Answer> answers = batches.ask(candidates);
          return IntStream.range(0, answers.size())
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
