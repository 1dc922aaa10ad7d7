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
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.TooLarge;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The two statements of the semantics against each other. */
final class EncoderSuite implements Suite {
  private static final int STEPS = 10_000;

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
            .check(EncoderSuite::onSomeInputs));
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
      LaneTerms lane = argument.base().lanes().get(0);
      List<Map<Term, BigInteger>> values = new ArrayList<>();
      values.add(Map.of(lane.poison(), BigInteger.ONE));
      for (int value = 0; value < 1 << lane.bits().width(); value++) {
        values.add(Map.of(lane.bits(), BigInteger.valueOf(value)));
      }
      models = models.stream().flatMap(model -> values.stream().map(model::with)).toList();
    }
    models.forEach(model -> compare(function, encoding, model, trial));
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
    FunctionSummary behaviour = encoding.behaviour;
    boolean undefined = model.holds(behaviour.isUndefined());
    if (!undefined && model.holds(encoding.unfinished)) {
      return;
    }
    Inputs inputs = encoding.world.inputs(model, encoding.arguments, behaviour, behaviour);
    Execution run = Interpreter.run(function, inputs, STEPS);
    if (!undefined && dividesAgain(function, run, inputs)) {
      return;
    }
    String encoded = undefined ? "is undefined" : describe(behaviour, model);
    String interpreted = describe(run, trial);
    if (!encoded.equals(interpreted)) {
      trial.fail(
          "on "
              + inputs.arguments()
              + " the interpreter "
              + interpreted
              + ", and the encoding "
              + encoded);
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

  private static String describe(FunctionSummary behaviour, Model model) {
    List<String> calls = new ArrayList<>();
    for (CallTerms call : behaviour.calls()) {
      if (model.holds(call.guard())) {
        calls.add(
            call.instruction().call().callee().name()
                + call.arguments().stream().map(argument -> argument.first().in(model)).toList());
      }
    }
    if (model.holds(behaviour.returns()) == model.holds(behaviour.stops())) {
      return "does not end in just one way";
    }
    return "calls "
        + calls
        + (model.holds(behaviour.stops())
            ? " and stops"
            : " and returns " + behaviour.result().orElseThrow().first().in(model));
  }

  private static String describe(Execution run, Trial trial) {
    if (run.outcome() instanceof Outcome.Undefined) {
      trial.saw("run-undefined");
      return "is undefined";
    }
    String calls =
        "calls " + run.calls().stream().map(call -> call.callee() + call.values()).toList();
    if (run.outcome() instanceof Outcome.Returned returned) {
      trial.saw(returned.value().value().hasPoison() ? "run-poison" : "run-value");
      return calls + " and returns " + returned.value().value();
    }
    return calls + (run.outcome() instanceof Outcome.Stopped ? " and stops" : " and runs on");
  }
}
