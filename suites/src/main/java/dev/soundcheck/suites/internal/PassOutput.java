package dev.soundcheck.suites.internal;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.semantics.Semantics;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What can be wrong with the output of a pass before any input is tried. */
public final class PassOutput {
  private PassOutput() {}

  /** Returns why {@code target} cannot even be compared with {@code source}, if that is so. */
  public static Optional<String> fault(IrFunction source, IrFunction target, Semantics semantics) {
    Optional<Validator.Problem> problem = Validator.check(target);
    if (problem.isPresent()) {
      return Optional.of("the pass made an invalid function: " + problem.get().message());
    }
    if (!signature(source).equals(signature(target))) {
      return Optional.of("the pass changed the types of the parameters or of the result");
    }
    return semantics.obstacle(target).map(obstacle -> "in what the pass made, " + obstacle);
  }

  private static List<Type> signature(IrFunction function) {
    return Stream.concat(
            Stream.of(function.declaration().returnType()),
            function.parameters().stream().map(Parameter::type))
        .toList();
  }
}
