package dev.soundcheck.junit;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.analysis.TransferFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.suites.internal.Assertion;
import dev.soundcheck.suites.internal.Budget;
import dev.soundcheck.suites.internal.transfer.Domain;
import dev.soundcheck.suites.internal.transfer.Operations;
import dev.soundcheck.suites.internal.transfer.TransferProperties;
import dev.soundcheck.verify.Options;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Checks a transfer function against the reference interpreter, as the suite {@code ranges} checks
 * soundcheck's own: on all operands of up to 4 bits, and on random ones of 8 to 128.
 *
 * <pre>{@code
 * @Test
 * void sumsAreSoundAndExact() {
 *   Map<Opcode, Double> precision =
 *       TransferCheck.ofRanges("my-sums", new MySums()).opcodes(Opcode.ADD).assertSound();
 *   assertTrue(precision.get(Opcode.ADD) > 0.9);
 * }
 * }</pre>
 *
 * <p>For a JIT, limit the {@link #widths} and choose the {@link #semantics}.
 *
 * <p>The function is asked about each opcode with every set of flags, and about empty operands too.
 * It must be deterministic, and is called on one thread at a time.
 *
 * <p>Each setter changes this check and returns it. A check is not for several threads.
 *
 * @param <D> the sets of integers that the function works on
 */
public final class TransferCheck<D> {
  private static final int WIDEST = 65_536;

  private final Assertion assertion;
  private final Domain<D> domain;
  private final TransferFunction<D> function;
  private List<Opcode> opcodes = List.of();
  private List<Integer> widths = List.of();
  private Semantics semantics = Semantics.LLVM;
  private long cases = 2000;

  private TransferCheck(String name, Domain<D> domain, TransferFunction<D> function) {
    this.assertion = new Assertion("transfer function", name);
    this.domain = domain;
    this.function = function;
  }

  /**
   * Starts a check of a function on ranges.
   *
   * @param name under which failures are reported and stored, and found again by the next run
   * @throws IllegalArgumentException unless the name is one line with no space at either end
   */
  public static TransferCheck<Range> ofRanges(String name, TransferFunction<Range> function) {
    return new TransferCheck<>(name, Domain.ranges(), function);
  }

  /**
   * Starts a check of a function on known bits.
   *
   * @param name under which failures are reported and stored, and found again by the next run
   * @throws IllegalArgumentException unless the name is one line with no space at either end
   */
  public static TransferCheck<KnownBits> ofKnownBits(
      String name, TransferFunction<KnownBits> function) {
    return new TransferCheck<>(name, Domain.knownBits(), function);
  }

  /**
   * Sets the opcodes. By default they are all that compute a scalar integer from scalar integers,
   * of which a later release may have more.
   *
   * @throws IllegalArgumentException if there are none, or one is of another kind
   */
  public TransferCheck<D> opcodes(Opcode... values) {
    List<Opcode> covered = Operations.all().opcodes();
    if (values.length == 0 || !covered.containsAll(List.of(values))) {
      throw new IllegalArgumentException(
          "expected one or more of " + covered + ", not " + List.of(values));
    }
    opcodes = Stream.of(values).distinct().toList();
    return this;
  }

  /**
   * Asks only about integers of these widths, beside the i1 of a condition. A cast goes from one of
   * them to another. A solver then tries to prove a quarter of the random cases too.
   *
   * @throws IllegalArgumentException unless there are some, each from 1 to 65,536
   */
  public TransferCheck<D> widths(int... values) {
    if (values.length == 0 || IntStream.of(values).anyMatch(width -> width < 1 || width > WIDEST)) {
      throw new IllegalArgumentException(
          "expected one or more widths from 1 to " + WIDEST + ", not " + Arrays.toString(values));
    }
    widths = IntStream.of(values).distinct().boxed().toList();
    return this;
  }

  /**
   * Sets whose meaning the instructions have; LLVM's by default. Under another, they have no flags,
   * and the widths are that language's unless {@link #widths} sets them.
   */
  public TransferCheck<D> semantics(Semantics value) {
    semantics = value;
    return this;
  }

  /**
   * Sets how many wide operands are tried; 2,000 by default.
   *
   * @throws IllegalArgumentException unless the count is positive
   */
  public TransferCheck<D> cases(long count) {
    cases = Assertion.cases(count);
    return this;
  }

  /**
   * Sets the seed. By default it is the system property {@code soundcheck.seed}, or else a fresh
   * one, which a failure names.
   */
  public TransferCheck<D> seed(long value) {
    assertion.seed(value);
    return this;
  }

  /** Sets where failures are kept; {@code .soundcheck/counterexamples} by default. */
  public TransferCheck<D> store(Path folder) {
    assertion.store(Optional.of(folder));
    return this;
  }

  /** Neither keeps failures nor tries earlier ones. */
  public TransferCheck<D> withoutStore() {
    assertion.store(Optional.empty());
    return this;
  }

  /**
   * Runs the check, as {@link #assertSoundAndMeasure} does.
   *
   * @return the {@link Precision#share} of each opcode
   */
  public Map<Opcode, Double> assertSound() {
    Map<Opcode, Double> shares = new EnumMap<>(Opcode.class);
    assertSoundAndMeasure().forEach((opcode, precision) -> shares.put(opcode, precision.share()));
    return Collections.unmodifiableMap(shares);
  }

  /**
   * Runs the check.
   *
   * @return for each opcode, its precision on all operands of 4 bits (3 for a funnel shift). {@code
   *     bswap} has no width so narrow, and is left out. If the widths are limited and none is so
   *     narrow, it is measured on 200 operands of up to six members each.
   * @throws AssertionError with the operands, the answer and a witness, if an answer leaves out a
   *     result, or if the function throws
   * @throws IllegalArgumentException if a chosen opcode has no meaning at the chosen widths and in
   *     the chosen semantics
   * @throws java.io.UncheckedIOException if the store cannot be read
   */
  public Map<Opcode, Precision> assertSoundAndMeasure() {
    Operations operations = operations();
    TransferProperties<D> properties = new TransferProperties<>(domain, function, operations);
    Map<Opcode, Precision> precision = Collections.synchronizedMap(new EnumMap<>(Opcode.class));
    TransferProperties.Precision recorder =
        (opcode, best, tried, loss) ->
            precision.merge(opcode, new Precision(best, tried, loss), Precision::then);
    if (properties.hasNarrowWidth()) {
      assertion.holds(properties.narrow(recorder), Budget.USUAL, Options.defaults());
    }
    assertion.holds(properties.wide(), Budget.ofCases(cases), Options.defaults());
    precision.values().removeIf(each -> !each.isMeasured());
    List<Opcode> rest =
        operations.opcodes().stream().filter(opcode -> !precision.containsKey(opcode)).toList();
    if (!operations.widths().isEmpty() && !rest.isEmpty()) {
      assertion.holds(
          new TransferProperties<>(domain, function, operations.with(rest)).small(recorder),
          Budget.USUAL,
          Options.defaults());
    }
    return Collections.unmodifiableMap(precision);
  }

  private Operations operations() {
    Operations asked =
        new Operations(
            opcodes.isEmpty() ? Operations.all().opcodes() : opcodes,
            widths.isEmpty() ? semantics.widths() : widths,
            semantics);
    List<Opcode> possible = asked.possible();
    for (Opcode opcode : opcodes) {
      if (!possible.contains(opcode)) {
        throw new IllegalArgumentException(
            "the "
                + semantics
                + " semantics has no "
                + opcode.mnemonic()
                + (asked.widths().isEmpty() ? "" : " at the widths " + asked.widths()));
      }
    }
    return asked.with(possible);
  }
}
