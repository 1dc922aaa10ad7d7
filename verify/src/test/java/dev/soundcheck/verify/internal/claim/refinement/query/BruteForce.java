package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.verify.internal.claim.refinement.query.BruteForceRun.Behaviour;
import dev.soundcheck.verify.internal.claim.refinement.query.BruteForceRun.Ending;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides refinement of small functions by running every input, with every choice and every reply
 * of the callees. It rests on the interpreter, and takes from the verifier only the modes that a
 * dynamic denormal mode may be.
 */
final class BruteForce {
  private static final int MOST_INPUTS = 70_000;

  private final IrFunction source;
  private final IrFunction target;
  private final boolean observeTwice;
  private int stepsLeft;
  private boolean incomplete;

  private BruteForce(IrFunction source, IrFunction target, int steps) {
    this.source = source;
    this.target = target;
    this.stepsLeft = steps;
    // Only a second use tells a frozen result from an undef one.
    this.observeTwice =
        source.instructions().stream().anyMatch(step -> step.opcode() == Opcode.FREEZE);
  }

  /**
   * Returns whether the target refines the source, or nothing if that takes over {@code steps}
   * instructions.
   */
  static Optional<Boolean> refines(
      IrFunction source, IrFunction target, boolean poison, boolean undef, int steps) {
    if (FloatEnvironments.isDynamic(source) && FloatEnvironments.isDynamic(target)) {
      List<IrFunction> sources = FloatEnvironments.instances(source);
      List<IrFunction> targets = FloatEnvironments.instances(target);
      List<Optional<Boolean>> answers =
          IntStream.range(0, sources.size())
              .mapToObj(i -> refines(sources.get(i), targets.get(i), poison, undef, steps))
              .toList();
      return answers.contains(Optional.of(false))
          ? Optional.of(false)
          : answers.contains(Optional.empty()) ? Optional.empty() : Optional.of(true);
    }
    List<List<Constant>> inputs = List.of(List.of());
    for (Parameter parameter : source.parameters()) {
      List<List<Lane>> values = List.of(List.of());
      for (int width : parameter.type().laneWidths()) {
        values = extended(values, lanes(width, poison, undef));
      }
      inputs =
          extended(
              inputs, values.stream().map(lanes -> new Constant(parameter.type(), lanes)).toList());
      if (inputs.size() > MOST_INPUTS) {
        return Optional.empty();
      }
    }
    BruteForce search = new BruteForce(source, target, steps);
    for (List<Constant> arguments : inputs) {
      if (search.failsOn(arguments)) {
        return Optional.of(false);
      }
    }
    return search.incomplete ? Optional.empty() : Optional.of(true);
  }

  static List<Lane> lanes(int width, boolean poison, boolean undef) {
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
        .limit(MOST_INPUTS + 1)
        .toList();
  }

  private boolean failsOn(List<Constant> arguments) {
    CalleeEnumerator callees = new CalleeEnumerator();
    do {
      Set<Behaviour> allowed = behaviours(source, arguments, callees);
      if (anyEnds(allowed, Ending.UNDEFINED)) {
        continue;
      }
      Set<Behaviour> shown = behaviours(target, arguments, callees);
      if (stepsLeft <= 0) {
        break;
      }
      if (anyEnds(allowed, Ending.CUT_SHORT) || anyEnds(shown, Ending.CUT_SHORT)) {
        incomplete = true;
      } else if (callees.isMonotone()
          && !shown.stream()
              .allMatch(run -> allowed.stream().anyMatch(other -> other.isRefinedBy(run)))) {
        return true;
      }
    } while (stepsLeft > 0 && callees.advance());
    incomplete |= stepsLeft <= 0;
    return false;
  }

  private static boolean anyEnds(Set<Behaviour> behaviours, Ending ending) {
    return behaviours.stream().anyMatch(summary -> summary.ending() == ending);
  }

  private Set<Behaviour> behaviours(
      IrFunction function, List<Constant> arguments, CalleeEnumerator callees) {
    Set<Behaviour> distinct = new HashSet<>();
    BruteForceRun run = new BruteForceRun(function, callees);
    while (stepsLeft > 0) {
      Behaviour summary = run.run(arguments, observeTwice);
      distinct.add(summary);
      stepsLeft -= 1 + run.steps();
      // After a run that is undefined or cut short, the other choices change no conclusion.
      if (summary.ending() == Ending.UNDEFINED
          || summary.ending() == Ending.CUT_SHORT
          || !run.advance()) {
        break;
      }
    }
    return distinct;
  }
}
