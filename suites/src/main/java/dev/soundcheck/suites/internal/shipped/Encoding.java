package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Values;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.EdgeValues;
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.encode.Encoder;
import dev.soundcheck.verify.internal.encode.Environment;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.State;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A function as terms, with arguments that may be poison or undef and loops unrolled a little. */
final class Encoding {
  private static final int ITERATIONS = 4;

  final List<Argument> arguments = new ArrayList<>();
  final Environment environment;
  final FunctionSummary summary;

  /** When the execution goes on past what was unrolled. */
  final Term unfinished;

  Encoding(Terms terms, IrFunction function) {
    for (Parameter parameter : function.parameters()) {
      arguments.add(Argument.fresh(terms, parameter, true, Argument.Undef.WHOLLY));
    }
    environment = new Environment(terms);
    Encoder encoder = new Encoder(terms, new CutPoints(function), environment);
    List<State> states =
        encoder.run(encoder.enter(arguments.stream().map(Argument::symbolic).toList()));
    for (int i = 0; i < ITERATIONS && !states.isEmpty(); i++) {
      states = encoder.advance(states);
    }
    summary = encoder.summary();
    unfinished = State.guardOf(terms, states);
  }

  /** Returns the terms that say what the function does. */
  List<Term> outputs() {
    List<Term> outputs =
        new ArrayList<>(
            List.of(summary.isUndefined(), summary.returns(), summary.stops(), unfinished));
    summary.result().ifPresent(result -> outputs.addAll(result.first().terms()));
    for (CallTerms call : summary.calls()) {
      outputs.add(call.guard());
      call.arguments().forEach(argument -> outputs.addAll(argument.first().terms()));
    }
    return outputs;
  }

  /** Returns edge-heavy values for the variables of the outputs. */
  List<Model> models(int count) {
    List<Term> variables = Dag.variables(outputs());
    Generator<Model> models =
        random -> {
          // Most one-bit variables stand for poison or undef, which would hide all else if common.
          int rarity = List.of(2, 8, 30).get(random.nextInt(3));
          Map<Term, BigInteger> values = new HashMap<>();
          for (Term variable : variables) {
            values.put(
                variable,
                variable.width() == 1
                    ? BigInteger.valueOf(random.nextInt(rarity) == 0 ? 1 : 0)
                    : edge(variable, random));
          }
          return new Model(values);
        };
    return models.samples(0, count);
  }

  /** A float's variable keeps the width of its exponent as {@code low}. */
  private static BigInteger edge(Term variable, Random random) {
    if (variable.low() == 0) {
      return Values.bits(variable.width()).next(random);
    }
    Type format = new Type.Floating(variable.low(), variable.width() - variable.low());
    return EdgeValues.PLAIN.next(random, format).unsigned();
  }
}
