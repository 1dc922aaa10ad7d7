package dev.soundcheck.junit;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.analysis.TransferFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.suites.internal.Assertion;
import dev.soundcheck.suites.internal.Budget;
import dev.soundcheck.suites.internal.transfer.Domain;
import dev.soundcheck.suites.internal.transfer.TransferProperties;
import dev.soundcheck.verify.Options;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
 * <p>The function is asked about each opcode with every set of flags, and about empty operands too.
 * It must be deterministic, and is called on one thread at a time.
 *
 * <p>Each setter changes this check and returns it. A check is not for several threads.
 *
 * @param <D> the sets of integers that the function works on
 */
public final class TransferCheck<D> {
  private final Assertion assertion;
  private final Domain<D> domain;
  private final TransferFunction<D> function;
  private List<Opcode> opcodes = TransferProperties.opcodes();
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
    TransferProperties.requireCovered(List.of(values));
    opcodes = Stream.of(values).distinct().toList();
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
   * Runs the check.
   *
   * @return for each opcode, the share of its answers at 4 bits (3 for a funnel shift) that are as
   *     small as a sound answer can be. {@code bswap} has no width so narrow, and is left out.
   * @throws AssertionError with a witness, if an answer leaves out a result, or if the function
   *     throws
   * @throws java.io.UncheckedIOException if the store cannot be read
   */
  public Map<Opcode, Double> assertSound() {
    TransferProperties<D> properties = new TransferProperties<>(domain, function, opcodes);
    Map<Opcode, Double> precision = Collections.synchronizedMap(new EnumMap<>(Opcode.class));
    assertion.holds(
        properties.narrow(
            (opcode, best, tried) -> precision.put(opcode, (double) best / (double) tried)),
        Budget.USUAL,
        Options.defaults());
    assertion.holds(properties.wide(), Budget.ofCases(cases), Options.defaults());
    return Collections.unmodifiableMap(precision);
  }
}
