package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.interpret.Execution;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.verify.internal.claim.refinement.witness.ChoiceEnumerator;
import dev.soundcheck.verify.internal.claim.refinement.witness.ConcreteRun;
import dev.soundcheck.verify.internal.claim.refinement.witness.Difference;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decides refinement of small loop-free functions by running every input with every choice. */
final class BruteForce {
  private static final int MOST_RUNS = Integer.getInteger("runs", 40_000);

  private final IrFunction source;
  private final IrFunction target;
  private int runs;

  private BruteForce(IrFunction source, IrFunction target) {
    this.source = source;
    this.target = target;
  }

  /** Returns whether the target refines the source, or nothing if there is too much to try. */
  static Optional<Boolean> refines(
      IrFunction source, IrFunction target, boolean poison, boolean undef) {
    List<List<Constant>> inputs = List.of(List.of());
    for (Parameter parameter : source.parameters()) {
      List<List<Lane>> values = List.of(List.of());
      for (int width : parameter.type().laneWidths()) {
        values = extended(values, lanes(width, poison, undef));
      }
      inputs =
          extended(
              inputs, values.stream().map(lanes -> new Constant(parameter.type(), lanes)).toList());
      if (inputs.size() > MOST_RUNS) {
        return Optional.empty();
      }
    }
    BruteForce search = new BruteForce(source, target);
    for (List<Constant> arguments : inputs) {
      boolean holds = search.holdsOn(Inputs.of(arguments));
      if (search.runs > MOST_RUNS || !holds) {
        return search.runs > MOST_RUNS ? Optional.empty() : Optional.of(false);
      }
    }
    return Optional.of(true);
  }

  private static List<Lane> lanes(int width, boolean poison, boolean undef) {
    List<Lane> lanes = new ArrayList<>();
    IntStream.range(0, 1 << Math.min(width, 16))
        .forEach(value -> lanes.add(new Lane.Bits(BigInteger.valueOf(value))));
    lanes.addAll(poison ? List.of(Lane.POISON) : List.of());
    lanes.addAll(undef ? List.of(Lane.UNDEF) : List.of());
    return lanes;
  }

  private static <T> List<List<T>> extended(List<List<T>> prefixes, List<T> lasts) {
    return prefixes.stream()
        .flatMap(
            prefix ->
                lasts.stream()
                    .map(last -> Stream.concat(prefix.stream(), Stream.of(last)).toList()))
        .limit(MOST_RUNS + 1)
        .toList();
  }

  private boolean holdsOn(Inputs inputs) {
    Collection<ConcreteRun> ours = behaviours(source, inputs);
    return behaviours(target, inputs).stream()
        .allMatch(
            theirs -> ours.stream().anyMatch(run -> Difference.between(run, theirs).isEmpty()));
  }

  private Collection<ConcreteRun> behaviours(IrFunction function, Inputs inputs) {
    Map<Execution, ConcreteRun> distinct = new HashMap<>();
    ChoiceEnumerator choices = new ChoiceEnumerator(inputs.oracle());
    do {
      Interpreter interpreter = new Interpreter(function, inputs.arguments(), choices, Tracer.NONE);
      Execution execution =
          interpreter.observingTwice(PairCompatibility.holdsChoices(source)).run(1000);
      distinct.put(execution, new ConcreteRun(execution, false, 0));
    } while (++runs <= MOST_RUNS && choices.advance(inputs.oracle()));
    return distinct.values();
  }
}
