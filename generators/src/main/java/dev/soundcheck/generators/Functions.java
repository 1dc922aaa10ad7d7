package dev.soundcheck.generators;

import static dev.soundcheck.generators.FunctionArbitraries.plain;

import dev.soundcheck.generators.internal.Feature;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rewrite.internal.RuleExamples;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleReader;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Generators of functions. Each function is named {@code f}, is valid, and has no dead instruction
 * and no unused parameter. A function is drawn again if every trial run has undefined behaviour or
 * returns only poison, so such functions are rare.
 *
 * <p>If a {@link Profile} is too narrow for a kind of function, drawing one throws {@link
 * IllegalArgumentException}.
 */
public final class Functions {
  private static final int ATTEMPTS = 12;
  private static final int TRIAL_RUNS = 8;
  private static final int TRIAL_STEPS = 400;
  private static final int TRIAL_RESULTS = 2 * TRIAL_STEPS;

  private Functions() {}

  /**
   * Returns functions of one block, with reused operands and, by the profile, vectors and undef.
   */
  public static Generator<IrFunction> straightLine(Profile profile) {
    return plain(
        profile, meaningful(profile, random -> block(new ExpressionGenerator(random, profile))));
  }

  /**
   * Returns functions of one block that are built from what programmers write and optimisers look
   * for: negations, clamps, guarded divisions, rotates, overflow checks and the like, with stray
   * flags and with poison lanes in their constants. The profile's size counts idioms.
   */
  public static Generator<IrFunction> idioms(Profile profile) {
    return plain(
        profile,
        meaningful(
            profile,
            random -> {
              ExpressionGenerator values = new ExpressionGenerator(random, profile);
              values.composeWith(new IdiomWriter(values)::offer);
              return block(values);
            }));
  }

  private static IrFunction block(ExpressionGenerator values) {
    int size = values.size();
    Type type = values.resultType();
    values.maybeEffect(4);
    Operand result = values.value(type, size);
    values.maybeEffect(4);
    values.builder.leave(result);
    return values.finish(type);
  }

  /**
   * Returns functions of one block that have a vector.
   *
   * @throws IllegalArgumentException if the profile allows no vector
   */
  public static Generator<IrFunction> vectors(Profile profile) {
    if (profile.maxLanes() == 0) {
      throw new IllegalArgumentException("the profile allows no vector");
    }
    return having(profile, straightLine(profile), Feature.VECTOR::occursIn);
  }

  /** Returns functions with branches, switches and phis, and no cycle. */
  public static Generator<IrFunction> branching(Profile profile) {
    return having(profile, graphs(profile, CfgGenerator.Cycles.NONE), Feature.BRANCH::occursIn);
  }

  /** Returns functions with natural loops, most of which end after a few iterations. */
  public static Generator<IrFunction> looping(Profile profile) {
    return having(
        profile,
        graphs(profile, CfgGenerator.Cycles.NATURAL),
        function -> Feature.LOOP.occursIn(function) && !Feature.IRREDUCIBLE.occursIn(function));
  }

  /** Returns functions with a cycle that can be entered at two blocks. */
  public static Generator<IrFunction> irreducible(Profile profile) {
    return having(profile, graphs(profile, CfgGenerator.Cycles.ANY), Feature.IRREDUCIBLE::occursIn);
  }

  /**
   * Returns loops whose phis swap, rotate and nest, with side exits, calls, assumes and steps
   * placed at random. The profile's size does not apply.
   */
  public static Generator<IrFunction> phiCycles(Profile profile) {
    return loops(profile, meaningful(profile, random -> new PhiCycles(random, profile).generate()));
  }

  /**
   * Returns loops, at times nested, that step induction variables, compute from them and leave by
   * comparing the results. The profile's size does not apply.
   */
  public static Generator<IrFunction> counting(Profile profile) {
    return loops(
        profile, meaningful(profile, random -> new CountingLoops(random, profile).generate()));
  }

  /**
   * Returns functions that return an instance of the source of a rule on integers, in Alive's
   * language. Constants meet the precondition if 200 draws find such. Half of the rule's inputs are
   * parameters, and the rest constants, other inputs or one more instruction. Of the profile only
   * the widths apply, to the rule's free types and as far as the rule allows.
   *
   * @throws dev.soundcheck.text.InputException unless the text is one well-formed rule
   * @throws IllegalArgumentException if the rule has floats, or no typing
   */
  public static Generator<IrFunction> instances(String rule, Profile profile) {
    Rule parsed = RuleReader.rule(rule);
    if (parsed.types().hasFloats() || !parsed.types().typings(1, 64).iterator().hasNext()) {
      throw new IllegalArgumentException("instances need a rule on integers that has a typing");
    }
    List<RuleExamples> examples =
        profile.widths().stream().sorted().map(width -> new RuleExamples(parsed, width)).toList();
    return random -> new Dice(random).pick(examples).next(random, 0.5).orElseThrow();
  }

  /** Returns straight-line and branching functions, two to one. */
  public static Generator<IrFunction> acyclic(Profile profile) {
    return plain(
        profile,
        Generator.oneOf(List.of(straightLine(profile), straightLine(profile), branching(profile))));
  }

  /**
   * Returns acyclic functions for one half, and looping, irreducible and phi-cycle ones for the
   * other.
   */
  public static Generator<IrFunction> any(Profile profile) {
    return plain(
        profile,
        Generator.oneOf(
            List.of(
                acyclic(profile),
                Generator.oneOf(
                    List.of(looping(profile), irreducible(profile), phiCycles(profile))))));
  }

  private static Generator<IrFunction> graphs(Profile profile, CfgGenerator.Cycles cycles) {
    return meaningful(profile, random -> new CfgGenerator(random, profile).generate(cycles));
  }

  static Generator<IrFunction> loops(Profile profile, Generator<IrFunction> generator) {
    return FunctionArbitraries.shaped(profile, generator, Feature.LOOP::occursIn);
  }

  private static Generator<IrFunction> having(
      Profile profile, Generator<IrFunction> generator, Predicate<IrFunction> wanted) {
    return FunctionArbitraries.shaped(profile, filtered(generator, wanted), wanted);
  }

  private static Generator<IrFunction> filtered(
      Generator<IrFunction> generator, Predicate<IrFunction> wanted) {
    return random ->
        Stream.generate(() -> generator.next(random))
            .limit(10_000)
            .filter(wanted)
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException("the profile allows no such function"));
  }

  private static Generator<IrFunction> meaningful(Profile profile, Generator<IrFunction> any) {
    Generator<IrFunction> generator =
        profile.bitArithmetic() ? any : filtered(any, function -> !computesAtOneBit(function));
    return random -> {
      IrFunction function = generator.next(random);
      for (int attempt = 1; attempt < ATTEMPTS && !hasDefinedRun(function, random); attempt++) {
        function = generator.next(random);
      }
      return function;
    };
  }

  /**
   * Returns whether an i1 is anything but a condition, combined by logic or extended with zeros.
   */
  private static boolean computesAtOneBit(IrFunction function) {
    return function.instructions().stream()
        .anyMatch(
            each ->
                switch (each.opcode()) {
                  case AND, OR, XOR, SELECT, PHI, ZEXT, BR, RET -> false;
                  case ICMP, SWITCH, SEXT -> each.operand(0).type().equals(Type.I1);
                  default -> each.type().equals(Type.I1);
                });
  }

  private static boolean hasDefinedRun(IrFunction function, Random random) {
    Generator<Inputs> inputs = Values.inputs(function);
    for (int run = 0; run < TRIAL_RUNS; run++) {
      if (trial(function, inputs.next(random)) instanceof Outcome.Returned returned
          && !returned.value().value().lanes().stream().allMatch(Lane.POISON::equals)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Runs with a limit on results too: a value that depends on undef is recomputed at each use, so
   * steps alone do not bound the work.
   */
  private static Outcome trial(IrFunction function, Inputs inputs) {
    int[] results = {0};
    Interpreter interpreter =
        new Interpreter(
            function,
            inputs.arguments(),
            inputs.oracle(),
            (instruction, value, note) -> results[0]++);
    int steps = 0;
    while (interpreter.outcome().isEmpty() && steps < TRIAL_STEPS && results[0] < TRIAL_RESULTS) {
      interpreter.step();
      steps++;
    }
    return interpreter.outcome().orElse(new Outcome.Unfinished(steps));
  }
}
