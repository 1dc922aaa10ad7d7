package dev.soundcheck.junit;

import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.generators.internal.WidthLimit;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.suites.internal.Assertion;
import dev.soundcheck.suites.internal.Budget;
import dev.soundcheck.suites.internal.OwnSteps;
import dev.soundcheck.suites.internal.PassOutput;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.SameCode;
import dev.soundcheck.suites.internal.Shrinking;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a pass turns generated functions into ones that refine them.
 *
 * <pre>{@code
 * @Test
 * void foldsAreRight() {
 *   PassCheck.of("my-folds", new MyFolds()::run).assertSound();
 * }
 * }</pre>
 *
 * <p>A failure is shrunk by asking the pass again, so the pass must be deterministic. It is called
 * on one thread at a time. The failure is stored, and the next run tries it first.
 *
 * <p>Each setter changes this check and returns it. A check is not for several threads.
 */
public final class PassCheck {
  private static final String CHANGED = "changed-by-the-pass";

  private final String name;
  private final Assertion assertion;
  private final UnaryOperator<IrFunction> pass;
  private @Nullable Generator<IrFunction> inputs;
  private Semantics semantics = Semantics.LLVM;
  private long cases = 500;
  private Options options = Options.defaults();

  private PassCheck(String name, UnaryOperator<IrFunction> pass) {
    this.assertion = new Assertion("pass", name);
    this.name = name;
    this.pass = pass;
  }

  /**
   * Starts a check of {@code pass}. It must keep the types of the parameters and the result, and
   * may return the function that it was given.
   *
   * @param name under which failures are reported and stored, and found again by the next run
   * @throws IllegalArgumentException unless the name is one line with no space at either end
   */
  public static PassCheck of(String name, UnaryOperator<IrFunction> pass) {
    return new PassCheck(name, pass);
  }

  /**
   * Starts a check of a pass that takes and returns the text of an LLVM module with one function.
   *
   * @param name under which failures are reported and stored, and found again by the next run
   * @throws IllegalArgumentException unless the name is one line with no space at either end
   */
  public static PassCheck ofText(String name, UnaryOperator<String> pass) {
    return new PassCheck(
        name, function -> IrReader.function(pass.apply(IrPrinter.print(function))));
  }

  private Generator<IrFunction> defaultInputs() {
    if (semantics != Semantics.LLVM) {
      return Functions.acyclic(Profile.of(semantics).withSize(1, 4));
    }
    Profile profile = Profile.everything().withWidths(1, 2, 3, 4, 8);
    return Generator.oneOf(
        List.of(Functions.acyclic(profile), Functions.idioms(profile.withSize(1, 2))));
  }

  /**
   * Sets the functions, which must be valid; by default, loop-free ones and idioms at up to 8 bits.
   */
  public PassCheck inputs(Generator<IrFunction> generator) {
    inputs = generator;
    return this;
  }

  /**
   * Sets whose meaning the functions have, before the pass and after; LLVM's by default. Under
   * another, the default inputs are loop-free functions of {@link Profile#of}, and a failure
   * shrinks only to that language's widths.
   */
  public PassCheck semantics(Semantics value) {
    semantics = value;
    return this;
  }

  /**
   * Sets how many functions are tried; 500 by default.
   *
   * @throws IllegalArgumentException unless the count is positive
   */
  public PassCheck cases(long count) {
    cases = Assertion.cases(count);
    return this;
  }

  /**
   * Sets the seed. By default it is the system property {@code soundcheck.seed}, or else a fresh
   * one, which a failure names.
   */
  public PassCheck seed(long value) {
    assertion.seed(value);
    return this;
  }

  /**
   * Sets how each pair is checked; {@link Options#defaults()} by default. The seed in {@code value}
   * is not used.
   */
  public PassCheck options(Options value) {
    options = value;
    return this;
  }

  /** Sets where failures are kept; {@code .soundcheck/counterexamples} by default. */
  public PassCheck store(Path folder) {
    assertion.store(Optional.of(folder));
    return this;
  }

  /** Neither keeps failures nor tries earlier ones. */
  public PassCheck withoutStore() {
    assertion.store(Optional.empty());
    return this;
  }

  /**
   * Runs the check.
   *
   * @throws AssertionError with the shrunk counterexample, if the pass miscompiles a function,
   *     makes an invalid one or throws; and also if it changed no function, or if half or more of
   *     its changes had no verdict
   * @throws java.io.UncheckedIOException if the store cannot be read
   */
  public void assertSound() {
    Generator<IrFunction> functions = inputs == null ? defaultInputs() : inputs;
    Property.Builder<IrFunction> property =
        Property.overFunctions(name, functions.map(this::valid))
            .expecting(CHANGED)
            .judgedOn(CHANGED);
    if (semantics != Semantics.LLVM) {
      property.keepingCases().shrinking(this::shrinkWithinLanguage);
    }
    assertion.holds(property.check(this::check), Budget.ofCases(cases), options);
  }

  /** A pass for one language need not cope with other widths, so none may appear. */
  private IrFunction shrinkWithinLanguage(IrFunction failing, Predicate<IrFunction> fails) {
    return Shrinking.<IrFunction>bySteps(
            current ->
                new OwnSteps()
                    .smaller(current)
                    .filter(smaller -> WidthLimit.isKept(semantics.widths(), current, smaller)))
        .shrink(failing, fails);
  }

  private IrFunction valid(IrFunction input) {
    Validator.requireValid(input);
    semantics
        .obstacle(input)
        .ifPresent(
            obstacle -> {
              throw new IllegalArgumentException("in an input, " + obstacle);
            });
    return input;
  }

  private void check(IrFunction source, Trial trial) {
    if (semantics.obstacle(source).isPresent()) {
      return; // It was stored under another semantics.
    }
    IrFunction target;
    try {
      target = Objects.requireNonNull(pass.apply(source), "the pass returned null");
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      trial.fail("the pass failed: " + e);
      return;
    }
    Optional<String> fault = PassOutput.fault(source, target, semantics);
    if (fault.isPresent()) {
      trial.fail(fault.get());
    } else if (!SameCode.in(source, target)) {
      trial.saw(CHANGED);
      trial.check(
          new Refinement(semantics.lower(source), semantics.lower(target)), "the pass " + name);
    }
  }
}
