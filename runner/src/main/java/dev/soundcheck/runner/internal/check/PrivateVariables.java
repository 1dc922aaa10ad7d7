package dev.soundcheck.runner.internal.check;

import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.Linkages;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A pass may know all the uses of a variable with local linkage: what it can hold, that nobody
 * reads it, or that no pointer leads to it. A check of one function knows none of that.
 */
public final class PrivateVariables {
  private PrivateVariables() {}

  /** Returns why a refutation may be a false alarm, if its source has such a variable. */
  public static Optional<String> excuse(Result refuted) {
    return refuted.refutation().stream()
        .map(Refutation::claim)
        .flatMap(claim -> claim instanceof Refinement pair ? of(pair.source()) : Stream.empty())
        .findFirst()
        .map(
            variable ->
                "what the module does with its own variable "
                    + Names.global(variable.name())
                    + " cannot be judged one function at a time; taken alone, "
                    + refuted.reason());
  }

  /** Names a variable that has another type in the target, or has become a constant. */
  static Optional<String> changed(Refinement pair) {
    return of(pair.source())
        .filter(
            old -> {
              Global now = pair.target().globals().getOrDefault(old.name(), old);
              return now.constant() || !now.type().equals(old.type());
            })
        .findFirst()
        .map(variable -> "the variable " + Names.global(variable.name()));
  }

  private static Stream<Global> of(IrFunction function) {
    return function.globals().values().stream()
        .filter(global -> !global.constant() && Linkages.isLocal(global.linkage()));
  }
}
