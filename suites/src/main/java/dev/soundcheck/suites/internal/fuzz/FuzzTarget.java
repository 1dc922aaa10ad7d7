package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import java.util.List;
import java.util.Optional;

/** The part of {@code opt} that a campaign tests: a pipeline, or scalar evolution. */
interface FuzzTarget {
  /** What {@code opt} claimed of one function, not yet checked. */
  interface Claims {
    /** Returns a result for each claim; none if {@code opt} left the function alone. */
    List<Result> checkWith(Verifier verifier);

    /** Returns what {@code opt} made of the function, if it transformed the function. */
    default Optional<IrFunction> target() {
      return Optional.empty();
    }

    /**
     * Returns a refutation with the symptom of {@code known}, which is about a similar function.
     */
    default Optional<Refutation> failLike(Refutation known, Verifier verifier) {
      return checkWith(verifier).stream()
          .flatMap(result -> result.refutation().stream())
          .filter(found -> Causes.symptom(found).equals(Causes.symptom(known)))
          .findFirst();
    }
  }

  /** Returns the pipeline {@code passes}, or if that is empty, scalar evolution. */
  static FuzzTarget of(String passes) {
    return passes.isEmpty() ? new ScalarEvolution() : new Passes(passes);
  }

  /** Returns the name under which its failures are stored. */
  String name();

  /** Runs it on a module. */
  OptResult run(Opt opt, String module);

  /** Returns the claims that a run which finished made of each of the module's functions. */
  List<Claims> read(List<IrFunction> functions, OptResult result);
}
