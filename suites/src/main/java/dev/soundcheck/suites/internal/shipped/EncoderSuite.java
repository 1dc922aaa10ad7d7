package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.Enumeration;
import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.interpret.Execution;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Suite;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.verify.internal.claim.refinement.query.FloatEnvironments;
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The two statements of the semantics against each other. */
final class EncoderSuite implements Suite {
  private static final int STEPS = 10_000;
  private static final List<String> UNDEFINED = List.of("is undefined");

  @Override
  public String name() {
    return "encoder";
  }

  @Override
  public String description() {
    return "the encoder's terms say what the interpreter does";
  }

  @Override
  public List<Property<?>> properties(String flaw) {
    return List.of(
        Property.exhaustive("each-operation", EncoderSuite::operations)
            .cases(Long.MAX_VALUE, 150)
            .printing(IrPrinter::print)
            .check(EncoderSuite::onEveryInput),
        Property.overFunctions("functions", Functions.any(Profile.everything()))
            .cases(600, 150)
            .expecting(
                "vector",
                "wide",
                "undef",
                "call",
                "loop",
                "run-undefined",
                "run-poison",
                "run-value")
            .check(EncoderSuite::onSomeInputs),
        Property.exhaustive("each-float-operation", TinyFloats::operations)
            .cases(Long.MAX_VALUE, 150)
            .printing(IrPrinter::print)
            .check(EncoderSuite::onEveryInput),
        Property.overFunctions(
                "float-functions", Functions.acyclic(Profile.floats().withSize(1, 5)))
            .cases(200, 100)
            .expecting("float", "vector", "undef", "phi", "run-poison", "run-value")
            .check(EncoderSuite::inEachEnvironment));
  }

  /** Each scalar opcode with each set of flags, on its parameters, at i1 to i4. */
  private static Stream<IrFunction> operations() {
    Profile profile = Profile.small().withSize(1, 1).withUndef(false).withPoison(false);
    return new Enumeration(profile)
        .stream().filter(f -> f.parameters().size() == f.instructions().get(0).operands().size());
  }

  private static void onEveryInput(IrFunction function, Trial trial) {
    Encoding encoding = new Encoding(new Terms(), function);
    List<Model> models = List.of(new Model(Map.of()));
    for (Argument argument : encoding.arguments) {
      for (LaneTerms lane : argument.base().lanes()) {
        List<Map<Term, BigInteger>> values = new ArrayList<>();
        values.add(Map.of(lane.poison(), BigInteger.ONE));
        for (int value = 0; value < 1 << lane.bits().width(); value++) {
          values.add(Map.of(lane.bits(), BigInteger.valueOf(value)));
        }
        models = models.stream().flatMap(model -> values.stream().map(model::with)).toList();
      }
    }
    // What a float operation leaves open is drawn anew for each input.
    Random random = new Random(0);
    for (Model model : models) {
      Map<Term, BigInteger> chosen = new HashMap<>();
      for (Choice choice : encoding.summary.choices()) {
        chosen.put(choice.variable(), new BigInteger(choice.variable().width(), random));
      }
      compare(function, encoding, model.with(chosen), trial);
    }
  }

  private static void inEachEnvironment(IrFunction function, Trial trial) {
    environments(function).forEach(instance -> onSomeInputs(instance, trial));
  }

  /** Returns the function under each denormal mode that a dynamic one may be. */
  static List<IrFunction> environments(IrFunction function) {
    return FloatEnvironments.isDynamic(function)
        ? FloatEnvironments.instances(function).stream()
            .flatMap(f -> environments(f).stream())
            .toList()
        : List.of(function);
  }

  private static void onSomeInputs(IrFunction function, Trial trial) {
    try {
      Encoding encoding = new Encoding(new Terms(), function);
      encoding.models(12).forEach(model -> compare(function, encoding, model, trial));
    } catch (TooLarge e) {
      trial.undecided("the function is too large to encode");
    }
  }

  private static void compare(IrFunction function, Encoding encoding, Model model, Trial trial) {
    FunctionSummary summary = encoding.summary;
    boolean undefined = model.holds(summary.isUndefined());
    if (!undefined && model.holds(encoding.unfinished)) {
      return;
    }
    Inputs inputs = encoding.environment.inputs(model, encoding.arguments, summary, summary);
    Execution run = Interpreter.run(function, inputs, STEPS);
    if (!undefined && dividesAgain(function, run, inputs)) {
      return;
    }
    List<?> encoded = undefined ? UNDEFINED : describe(summary, model);
    List<?> interpreted = describe(run, trial);
    if (!encoded.equals(interpreted)) {
      trial.fail(
          "on "
              + inputs.arguments()
              + " the interpreter "
              + sentence(interpreted)
              + ", and the encoding "
              + sentence(encoded));
    }
  }

  /**
   * The interpreter divides anew at each use of a quotient that depends on undef, and may meet zero
   * only then. The encoder asks once, at the division, where the same choice was open.
   */
  private static boolean dividesAgain(IrFunction function, Execution run, Inputs inputs) {
    return run.outcome() instanceof Outcome.Undefined undefined
        && undefined.reason().contains("divi")
        && !inputs.choices().isEmpty()
        && function.instructions().stream()
            .anyMatch(
                other -> other.opcode().isDivision() && !other.equals(undefined.instruction()));
  }

  private static String sentence(List<?> words) {
    return words.stream().map(String::valueOf).collect(Collectors.joining(" "));
  }

  /** Returns words and values, since comparing floats is much quicker than printing them. */
  private static List<?> describe(FunctionSummary summary, Model model) {
    List<String> calls = new ArrayList<>();
    for (CallTerms call : summary.calls()) {
      if (model.holds(call.guard())) {
        calls.add(
            call.instruction().call().callee().name()
                + call.arguments().stream().map(argument -> argument.first().in(model)).toList());
      }
    }
    if (model.holds(summary.returns()) == model.holds(summary.stops())) {
      return List.of("does not end in just one way");
    }
    return model.holds(summary.stops())
        ? List.of("calls", calls, "and stops")
        : List.of("calls", calls, "and returns", summary.result().orElseThrow().first().in(model));
  }

  private static List<?> describe(Execution run, Trial trial) {
    if (run.outcome() instanceof Outcome.Undefined) {
      trial.saw("run-undefined");
      return UNDEFINED;
    }
    List<String> calls = run.calls().stream().map(call -> call.callee() + call.values()).toList();
    if (run.outcome() instanceof Outcome.Returned returned) {
      trial.saw(returned.value().value().hasPoison() ? "run-poison" : "run-value");
      return List.of("calls", calls, "and returns", returned.value().value());
    }
    return List.of(
        "calls", calls, run.outcome() instanceof Outcome.Stopped ? "and stops" : "and runs on");
  }
}
