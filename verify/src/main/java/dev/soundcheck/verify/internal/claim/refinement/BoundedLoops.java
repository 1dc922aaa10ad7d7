package dev.soundcheck.verify.internal.claim.refinement;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.EdgeValues;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.verify.internal.term.Bits;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.Function;

/**
 * Guesses how far to unroll loops that end within the width, such as those that count or reverse
 * bits. The guess comes from runs on edge values. It is not trusted: a proof by unrolling also
 * shows that no execution is longer.
 */
final class BoundedLoops {
  private static final int RANDOM_RUNS = 16;

  private BoundedLoops() {}

  /** Returns the rounds that cover each run of a pair without pointers, unless one is long. */
  static OptionalInt rounds(IrFunction source, IrFunction target, long seed) {
    if (Floats.occurIn(source) || Floats.occurIn(target)) {
      return OptionalInt.empty();
    }
    int width =
        source.instructions().stream()
            .flatMap(instruction -> instruction.type().laneWidths().stream())
            .reduce(1, Math::max);
    int limit = 2 * width;
    int most = 0;
    for (List<Constant> arguments : samples(source, seed)) {
      OptionalInt ours = backEdges(source, arguments, limit);
      if (ours.isPresent()) {
        most = Math.max(most, ours.getAsInt());
        most = Math.max(most, backEdges(target, arguments, limit).orElse(0));
      }
      if (most > limit) {
        return OptionalInt.empty();
      }
    }
    // One round ends each iteration, and one more allows for a longest run that was missed.
    return most == 0 ? OptionalInt.empty() : OptionalInt.of(most + 2);
  }

  /** Such a loop runs longest where no bit is set, or every bit, or just the first or the last. */
  private static List<List<Constant>> samples(IrFunction function, long seed) {
    List<Function<Type, Lane>> ways = new ArrayList<>();
    for (int number : new int[] {-1, 0, 1}) {
      ways.add(lane -> Lane.of(lane.width(), BigInteger.valueOf(number)));
    }
    ways.add(lane -> Lane.of(lane.width(), Bits.signBit(lane.width())));
    Random random = new Random(seed);
    ways.addAll(Collections.nCopies(RANDOM_RUNS, lane -> EdgeValues.PLAIN.next(random, lane)));
    return ways.stream()
        .map(
            way ->
                function.parameters().stream()
                    .map(Parameter::type)
                    .map(
                        type -> new Constant(type, Type.laneTypes(type).stream().map(way).toList()))
                    .toList())
        .toList();
  }

  /** Counts a run's retreating edges, to one past the limit. An undefined run has no count. */
  private static OptionalInt backEdges(IrFunction function, List<Constant> arguments, int limit) {
    ControlFlow flow = new ControlFlow(function);
    Interpreter run =
        new Interpreter(function, arguments, Inputs.of(arguments).oracle(), Tracer.NONE);
    int taken = 0;
    while (run.outcome().isEmpty() && taken <= limit) {
      String from = run.block().label();
      boolean branches = run.next().isTerminator();
      run.step();
      if (branches && run.outcome().isEmpty() && flow.isRetreating(from, run.block().label())) {
        taken++;
      }
    }
    return run.outcome().orElse(null) instanceof Outcome.Undefined
        ? OptionalInt.empty()
        : OptionalInt.of(taken);
  }
}
