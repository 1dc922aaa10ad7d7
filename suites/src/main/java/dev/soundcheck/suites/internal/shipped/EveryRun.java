package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.verify.internal.claim.refinement.witness.ChoiceEnumerator;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Runs a function without calls in every way that it can go. */
final class EveryRun {
  private static final int MOST_RUNS = 2000;
  private static final int STEPS = 500;

  private EveryRun() {}

  /** Returns every list of arguments for scalar parameters, poison included. */
  static List<Inputs> inputs(IrFunction function) {
    List<List<Constant>> lists = List.of(List.of());
    for (Parameter parameter : function.parameters()) {
      List<Constant> values = new ArrayList<>(List.of(Constant.poison(parameter.type())));
      for (int bits = 0; bits < 1 << parameter.type().laneWidths().get(0); bits++) {
        values.add(
            new Constant(parameter.type(), List.of(new Lane.Bits(BigInteger.valueOf(bits)))));
      }
      lists =
          lists.stream()
              .flatMap(
                  list ->
                      values.stream().map(v -> Stream.concat(list.stream(), Stream.of(v)).toList()))
              .toList();
    }
    return lists.stream().map(Inputs::of).toList();
  }

  /** Returns the outcomes of all sequences of choices, or nothing if there are too many. */
  static Optional<Set<Outcome>> outcomes(IrFunction function, Inputs inputs, Tracer tracer) {
    Set<Outcome> outcomes = new LinkedHashSet<>();
    ChoiceEnumerator choices = new ChoiceEnumerator(inputs.oracle());
    for (int run = 0; run < MOST_RUNS; run++) {
      outcomes.add(
          new Interpreter(function, inputs.arguments(), choices, tracer).run(STEPS).outcome());
      if (!choices.advance(inputs.oracle())) {
        return Optional.of(outcomes);
      }
    }
    return Optional.empty();
  }
}
