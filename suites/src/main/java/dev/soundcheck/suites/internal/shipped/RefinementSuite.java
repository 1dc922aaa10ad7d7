package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.generators.Slips;
import dev.soundcheck.generators.Values;
import dev.soundcheck.generators.internal.Feature;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Suite;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The verifier's verdicts on pairs, against the interpreter and against each other. */
final class RefinementSuite implements Suite {
  private static final int RUNS = 30;
  private static final int STEPS = 1000;
  private static final int MOST_INPUT_BITS = 10;

  @Override
  public String name() {
    return "refinement";
  }

  @Override
  public String description() {
    return "the engines agree on a function with a slip in it, and no run breaks a proof";
  }

  @Override
  public List<Property<?>> properties(String flaw) {
    Profile profile = Profile.small().withMaxLanes(2).withMaxParameters(2).withSize(1, 5);
    return List.of(
        Property.overFunctions("slips", Functions.acyclic(profile))
            .cases(150, 40)
            .expecting("proved", "refuted")
            .check(RefinementSuite::check),
        Property.sampled("float-slips", tinyFloats())
            .cases(80, 50)
            .printing(IrPrinter::print)
            .expecting("proved", "refuted")
            .check(RefinementSuite::againstEveryRun));
  }

  private static Generator<IrFunction> tinyFloats() {
    Generator<IrFunction> any =
        Generator.oneOf(
            List.of(
                Functions.idioms(TinyFloats.profile().withSize(1, 1)),
                Functions.straightLine(TinyFloats.profile().withSize(1, 3))));
    return random ->
        Stream.generate(() -> any.next(random))
            .filter(function -> Feature.FLOAT.occursIn(function) && hasFewInputs(function))
            .findFirst()
            .orElseThrow();
  }

  private static boolean hasFewInputs(IrFunction function) {
    List<Type> types = function.parameters().stream().map(Parameter::type).toList();
    return types.stream().noneMatch(Type.Struct.class::isInstance)
        && types.stream().mapToInt(type -> type.laneWidths().get(0)).sum() <= MOST_INPUT_BITS;
  }

  /** Compares the verdict with brute force, over every input and every choice of both sides. */
  private static void againstEveryRun(IrFunction source, Trial trial) {
    IrFunction target =
        Slips.in(source, TinyFloats.profile()).sample(IrPrinter.print(source).hashCode(), 0);
    Verifier verifier = trial.verifier();
    Result result =
        verifier
            .withOptions(
                verifier.options().toBuilder().undefInputs(false).poisonInputs(true).build())
            .check(new Refinement(source, target));
    Verdict expected = bruteForce(source, target);
    if (expected == Verdict.UNKNOWN) {
      trial.undecided("there are too many choices to try");
    } else if (result.verdict() == expected) {
      trial.saw(expected.toString());
    } else if (result.verdict() == Verdict.PROVED || result.verdict() == Verdict.REFUTED) {
      trial.fail(
          result.verdict()
              + ", though brute force has "
              + expected
              + " the slip in\n"
              + IrPrinter.print(target));
    } else {
      trial.undecided(result.reason());
    }
  }

  private static Verdict bruteForce(IrFunction source, IrFunction target) {
    List<IrFunction> sources = EncoderSuite.environments(source);
    List<IrFunction> targets = EncoderSuite.environments(target);
    for (Inputs inputs : EveryRun.inputs(source)) {
      for (int i = 0; i < sources.size(); i++) {
        Optional<Set<Outcome>> allowed = EveryRun.outcomes(sources.get(i), inputs, Tracer.NONE);
        Optional<Set<Outcome>> shown = EveryRun.outcomes(targets.get(i), inputs, Tracer.NONE);
        if (allowed.isEmpty() || shown.isEmpty()) {
          return Verdict.UNKNOWN;
        }
        for (Outcome after : shown.get()) {
          if (allowed.get().stream().noneMatch(before -> allows(before, after))) {
            return Verdict.REFUTED;
          }
        }
      }
    }
    return Verdict.PROVED;
  }

  private static boolean allows(Outcome source, Outcome target) {
    return !(source instanceof Outcome.Returned before)
        || (target instanceof Outcome.Returned after && before.value().isRefinedBy(after.value()));
  }

  private static void check(IrFunction source, Trial trial) {
    // The slip follows from the function, so that the function alone is the case.
    IrFunction target = Slips.in(source).sample(IrPrinter.print(source).hashCode(), 0);
    Result result = trial.verifier().check(new Refinement(source, target));
    trial.saw(result.verdict().toString());
    if (result.verdict() == Verdict.PROVED) {
      Values.inputs(source).samples(0, RUNS).stream()
          .filter(inputs -> breaks(source, target, inputs))
          .forEach(
              inputs ->
                  trial.fail(
                      "proved, though "
                          + inputs.arguments()
                          + " breaks the slip in\n"
                          + IrPrinter.print(target)));
    } else if (result.refutation().isEmpty()) {
      trial.undecided(result.reason());
    } else if (result.refutation().get().reproduce().isEmpty()) {
      trial.fail("the witness does not break the slip in\n" + IrPrinter.print(target));
    }
  }

  /** One run settles the matter only if the source has no choice of its own. */
  private static boolean breaks(IrFunction source, IrFunction target, Inputs inputs) {
    return !Feature.UNDEF.occursIn(source)
        && source.instructions().stream().noneMatch(i -> i.opcode() == Opcode.FREEZE)
        && !allows(
            Interpreter.run(source, inputs, STEPS).outcome(),
            Interpreter.run(target, inputs, STEPS).outcome());
  }
}
