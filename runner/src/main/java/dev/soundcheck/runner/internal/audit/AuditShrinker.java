package dev.soundcheck.runner.internal.audit;

import dev.soundcheck.counterexamples.internal.kinds.Kinds;
import dev.soundcheck.counterexamples.internal.shrink.InputShrinker;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.value.ValueWitness;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes the function behind a false statement small, asking {@code opt} again about each candidate.
 * One shrinker serves the refutations of one function, and refutations of one kind of statement
 * share a result.
 */
public final class AuditShrinker {
  /** How often {@code opt} may be started for one refutation. */
  private static final int MOST_QUESTIONS = 400;

  /** How many instructions the replays for one refutation may take. */
  private static final long WORK = 10_000_000;

  private final Opt opt;
  private final Options options;
  private final Map<String, Optional<Answered>> answers = new HashMap<>();
  private final Map<Class<?>, ValueWitness> byKind = new HashMap<>();
  private @Nullable ValueWitness best;
  private long questionsLeft;

  private record Answered(IrFunction function, List<Statement> statements) {}

  public AuditShrinker(Opt opt, Verifier verifier) {
    this.opt = opt.withTimeAtMost(Duration.ofSeconds(5)).withMaxOutput(1 << 20);
    this.options = Audit.options(verifier);
  }

  /** Returns a witness against a statement of the same kind that {@code opt} makes. */
  public synchronized ValueWitness shrink(ValueWitness found) {
    return byKind.computeIfAbsent(
        found.claim().statement().getClass(), kind -> descend(found, kind));
  }

  private ValueWitness descend(ValueWitness found, Class<?> kind) {
    ValueWitness earlier = best;
    best = found;
    // One fault makes false statements of several kinds, so the last result often serves again.
    if (earlier != null && fails(earlier.claim().function(), kind)) {
      return (ValueWitness) Kinds.shrinkWitness(Objects.requireNonNull(best));
    }
    questionsLeft = Math.min(MOST_QUESTIONS, WORK / Math.max(1, found.maxSteps()));
    // The shrinker ends on the last candidate that failed, whose witness is in `best`.
    InputShrinker.shrink(
        found.claim().function(), candidate -> questionsLeft-- > 0 && fails(candidate, kind));
    return (ValueWitness) Kinds.shrinkWitness(Objects.requireNonNull(best));
  }

  private boolean fails(IrFunction candidate, Class<?> kind) {
    Answered answer = answers.computeIfAbsent(IrPrinter.print(candidate), this::ask).orElse(null);
    if (answer == null) {
      return false;
    }
    List<Statement> alike = answer.statements.stream().filter(kind::isInstance).toList();
    Optional<ValueWitness> witness =
        Objects.requireNonNull(best)
            .adaptedTo(answer.function, alike, options)
            .filter(each -> !each.readsUndef());
    best = witness.orElse(best);
    return witness.isPresent();
  }

  private Optional<Answered> ask(String module) {
    OptResult printed = opt.print(module, ScevOutput.PASS);
    IrFunction function = IrReader.function(module);
    return new ScevOutput(printed.succeeded() ? printed.err() : "")
        .about(function)
        .map(
            said ->
                new Answered(
                    function, said.stream().flatMap(each -> each.statement().stream()).toList()));
  }
}
