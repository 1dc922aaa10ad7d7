package dev.soundcheck.verify.internal.encode;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A small function as terms, and every model of their variables. In a body, | ends a line. */
final class Encoded {
  private static final String CALLEES =
      """
      declare void @use(i2) willreturn nounwind
      declare i1 @get()
      declare i1 @sure() willreturn nounwind
      declare i1 @pure(i1) memory(none) willreturn nounwind
      declare i1 @peek() memory(read) willreturn nounwind
      declare i1 @safe() memory(none) speculatable
      declare i2 @same(i2 returned) willreturn nounwind
      """;

  final Terms terms = new Terms();
  final IrFunction function;
  final List<Argument> arguments = new ArrayList<>();
  final Environment environment = new Environment(terms);
  final Encoder encoder;
  final FunctionSummary summary;

  Encoded(String signature, String body) {
    function = function(signature, body);
    function
        .parameters()
        .forEach(p -> arguments.add(Argument.fresh(terms, p, true, Argument.Undef.WHOLLY)));
    encoder = new Encoder(terms, new CutPoints(function), environment);
    summary = encoder.summary();
  }

  static IrFunction function(String signature, String body) {
    return IrReader.function(
        CALLEES + "define " + signature + " {\nentry:\n" + body.replace('|', '\n') + "\n}");
  }

  /** Encodes every execution; each loop must end within a few turns. */
  Encoded run() {
    List<State> states =
        encoder.run(encoder.enter(arguments.stream().map(Argument::symbolic).toList()));
    for (int turn = 0; !states.isEmpty(); turn++) {
      assertTrue(turn < 8, "the loop goes on");
      states = encoder.advance(states);
    }
    return this;
  }

  /** Returns every assignment to the variables that bear on what the function does. */
  List<Model> models() {
    List<Term> shown =
        new ArrayList<>(List.of(summary.isUndefined(), summary.returns(), summary.stops()));
    arguments.forEach(argument -> argument.origins().forEach(o -> shown.add(o.isUndef())));
    List<ObservedTerms> seen = new ArrayList<>(summary.result().stream().toList());
    for (CallTerms call : summary.calls()) {
      shown.add(call.guard());
      seen.addAll(call.arguments());
    }
    seen.forEach(readings -> readings.values().forEach(value -> shown.addAll(value.terms())));
    return models(shown);
  }

  static List<Model> models(List<Term> roots) {
    List<Term> variables = Dag.variables(roots);
    int bits = variables.stream().mapToInt(Term::width).sum();
    assertTrue(bits <= 12, bits + " bits");
    List<Model> models = new ArrayList<>();
    for (int digits = 0; digits < 1 << bits; digits++) {
      Map<Term, BigInteger> values = new HashMap<>();
      int rest = digits;
      for (Term variable : variables) {
        values.put(variable, BigInteger.valueOf(rest % (1 << variable.width())));
        rest >>= variable.width();
      }
      models.add(new Model(values));
    }
    return models;
  }

  /** Returns the calls and the ending, each call with its epoch, or just that it is undefined. */
  static String describe(FunctionSummary summary, Model model) {
    if (summary.undefinedWhen().stream().anyMatch(model::holds)) {
      return "UB";
    }
    List<String> words = new ArrayList<>();
    for (CallTerms call : summary.calls()) {
      if (model.holds(call.guard())) {
        StringBuilder word = new StringBuilder(call.instruction().call().callee().name());
        call.epoch()
            .cases()
            .forEach((count, when) -> word.append(model.holds(when) ? count.toString() : ""));
        call.arguments().forEach(argument -> word.append(':').append(describe(argument, model)));
        words.add(word.toString());
      }
    }
    if (model.holds(summary.returns())) {
      words.add(describe(summary.result().orElseThrow(), model));
    }
    if (model.holds(summary.stops())) {
      words.add(model.holds(summary.traps()) ? "traps" : "stops");
    }
    return String.join(" ", words);
  }

  private static String describe(ObservedTerms readings, Model model) {
    return readings.values().stream()
        .map(value -> value.in(model).toString())
        .distinct()
        .collect(Collectors.joining("/"));
  }
}
