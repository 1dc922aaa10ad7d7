package dev.soundcheck.verify;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.verify.internal.claim.acceleration.Jump;
import dev.soundcheck.verify.internal.claim.acceleration.JumpOwner;
import dev.soundcheck.verify.internal.claim.refinement.late.LateWitnessChecker;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import dev.soundcheck.verify.internal.claim.refinement.witness.PairExplanation;
import dev.soundcheck.verify.internal.claim.refinement.witness.WitnessChecker;
import dev.soundcheck.verify.internal.engine.Solver;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Inputs on which a target is said not to refine its source. {@link #reproduce} tells whether it is
 * so.
 */
public final class Mismatch extends JumpOwner implements Refutation {
  private static final Duration SOLVER_TIME = Duration.ofSeconds(30);

  /** The ways in which a target can fail. */
  public enum Kind {
    /** It has undefined behaviour. */
    UNDEFINED,
    /** It makes other calls. */
    CALLS,
    /** It returns, traps or loops for ever, and the source does not. */
    ENDING,
    /** It returns poison. */
    POISON,
    /** It returns undef where the source returns a fixed value. */
    UNDEF,
    /** It returns another value. */
    VALUE,
    /** It leaves other bytes in memory, for its caller or for a callee. */
    MEMORY
  }

  private final Refinement claim;
  private final Inputs witness;
  private final long maxSteps;
  private volatile WitnessChecker.@Nullable Confirmation confirmation;

  /**
   * Makes a mismatch that has not been confirmed.
   *
   * @param witness whose choices are the target's
   */
  public Mismatch(Refinement claim, Inputs witness) {
    this(claim, witness, WitnessChecker.MOST_STEPS);
  }

  /** Makes a mismatch that counts as confirmed only if each side needs at most {@code maxSteps}. */
  public Mismatch(Refinement claim, Inputs witness, long maxSteps) {
    this.claim = claim;
    this.witness = witness;
    this.maxSteps = maxSteps;
  }

  Mismatch(Refinement claim, Inputs witness, WitnessChecker.Confirmation confirmation) {
    this(claim, witness);
    this.confirmation = confirmation;
  }

  @Override
  public Refinement claim() {
    return claim;
  }

  /**
   * Returns the arguments, what callees do, and the target's choices. Where the verifier has jumped
   * over iterations of a loop, these leave out the jumps, which only a stored entry keeps.
   */
  public Inputs witness() {
    return witness;
  }

  /** Returns how the target fails, or nothing if the witness does not show that it does. */
  public Optional<Kind> kind() {
    return confirmation().map(found -> Kind.valueOf(found.difference().kind().name()));
  }

  /**
   * Returns how many instructions the longer of the two executions runs, or 0 if this is no
   * witness. Those that a jump skips do not count.
   */
  public long steps() {
    return confirmation()
        .map(found -> Math.max(found.source().steps(), found.target().steps()))
        .orElse(0L);
  }

  @Override
  public Map<String, String> inputs() {
    return PairExplanation.inputs(claim.source(), claim.target(), witness);
  }

  @Override
  public int instructions() {
    return Math.max(claim.source().instructions().size(), claim.target().instructions().size());
  }

  @Override
  public Optional<String> reproduce() {
    return confirmation().map(found -> found.difference().reason());
  }

  @Override
  public List<String> explain() {
    if (!isRunnable()) {
      return List.of();
    }
    if (!Jump.of(this).isEmpty()) {
      return withSolver(solver -> late().explain(witness, Jump.of(this), solver.get()));
    }
    String choices = confirmation().map(WitnessChecker.Confirmation::choices).orElse("");
    return PairExplanation.lines(claim.source(), claim.target(), witness, choices, steps());
  }

  private boolean isRunnable() {
    return PairCompatibility.obstacle(claim.source(), claim.target()).isEmpty()
        && witness.arguments().stream()
            .map(Constant::type)
            .toList()
            .equals(claim.source().parameters().stream().map(Parameter::type).toList());
  }

  private Optional<WitnessChecker.Confirmation> confirmation() {
    if (confirmation == null && isRunnable()) {
      confirmation =
          withSolver(
                  solver ->
                      Jump.of(this).isEmpty()
                          ? new WitnessChecker(claim.source(), claim.target())
                              .confirm(witness, maxSteps, solver)
                          : late().confirm(witness, Jump.of(this), solver.get()))
              .orElse(null);
    }
    return Optional.ofNullable(confirmation);
  }

  private LateWitnessChecker late() {
    return new LateWitnessChecker(claim.source(), claim.target());
  }

  /** Z3 is loaded only if the other engines cannot settle a jump, or the source's choices. */
  private static <T> T withSolver(Function<Supplier<Solver>, T> work) {
    try (Verifier verifier = new Verifier(Options.builder().timeout(SOLVER_TIME).build())) {
      return work.apply(() -> Solver.of(verifier));
    }
  }
}
