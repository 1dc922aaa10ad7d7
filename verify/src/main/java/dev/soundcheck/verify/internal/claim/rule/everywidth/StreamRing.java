package dev.soundcheck.verify.internal.claim.rule.everywidth;

import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.ONES;
import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.ZERO;
import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.not;

import dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Sums and products of streams, read as 2-adic integers. The low w bits of a result depend only on
 * the low w bits of the operands, so these are the wrapping operations of every width at once.
 *
 * <p>An automaton can add, and multiply by a literal, but cannot multiply two unknowns. So a
 * product is expanded to a polynomial, and each monomial of several factors is an input. Products
 * that are equal by the laws of a ring then become equal sums of the same inputs.
 */
final class StreamRing {
  private static final int MOST_MONOMIALS = 16;
  private static final int MOST_FACTORS = 8;

  /** Each bit of a coefficient costs a latch. */
  private static final int MOST_COEFFICIENT_BITS = 12;

  private final StreamAutomaton streams;

  /** For a stream, a polynomial that equals it: coefficients, by the sorted streams multiplied. */
  private final Map<Integer, Map<List<Integer>, BigInteger>> polynomials = new HashMap<>();

  StreamRing(StreamAutomaton streams) {
    this.streams = streams;
    polynomials.put(ZERO, Map.of());
    polynomials.put(ONES, Map.of(List.of(), BigInteger.ONE.negate()));
  }

  /** Returns the stream that is 1 from {@code position} up. */
  int from(int position) {
    return shiftLeft(ONES, position);
  }

  int shiftLeft(int a, int positions) {
    int shifted = a;
    for (int i = 0; i < positions && shifted != ZERO; i++) {
      shifted = streams.delay(shifted);
    }
    return shifted;
  }

  int literal(long value) {
    return literal(BigInteger.valueOf(value));
  }

  /** Returns a number in two's complement. */
  int literal(BigInteger value) {
    int stream = ZERO;
    int above = ONES;
    for (int bit = 0; bit <= value.bitLength(); bit++) {
      above = bit == 0 ? ONES : streams.delay(above);
      stream = streams.ite(above, value.testBit(bit) ? ONES : ZERO, stream);
    }
    return equalTo(stream, sum(Map.of(), Map.of(List.of(), value), BigInteger.ONE));
  }

  /** Returns the carry into each position of {@code a + b}. */
  int carry(int a, int b) {
    return a == ZERO || b == ZERO ? ZERO : streams.latch(streams.and(a, b), streams.or(a, b));
  }

  /** Returns the borrow into each position of {@code a - b}: whether a's lower bits are less. */
  int borrow(int a, int b) {
    return carry(not(a), b);
  }

  int add(int a, int b) {
    int stream = streams.xor(streams.xor(a, b), carry(a, b));
    return equalTo(stream, sum(polynomial(a), polynomial(b), BigInteger.ONE));
  }

  int subtract(int a, int b) {
    int stream = streams.xor(streams.xor(a, b), borrow(a, b));
    return equalTo(stream, sum(polynomial(a), polynomial(b), BigInteger.ONE.negate()));
  }

  int multiply(int a, int b) {
    Map<List<Integer>, BigInteger> product = new LinkedHashMap<>();
    for (Map.Entry<List<Integer>, BigInteger> left : polynomial(a).entrySet()) {
      for (Map.Entry<List<Integer>, BigInteger> right : polynomial(b).entrySet()) {
        List<Integer> factors =
            Stream.concat(left.getKey().stream(), right.getKey().stream()).sorted().toList();
        product = sum(product, Map.of(factors, left.getValue()), right.getValue());
      }
    }
    if (!isSmall(product)
        || product.values().stream().anyMatch(c -> c.bitLength() > MOST_COEFFICIENT_BITS)) {
      return monomial(List.of(Math.min(a, b), Math.max(a, b)));
    }
    int total = ZERO;
    for (Map.Entry<List<Integer>, BigInteger> term : product.entrySet()) {
      BigInteger coefficient = term.getValue();
      for (int bit = 0; bit < coefficient.abs().bitLength(); bit++) {
        if (coefficient.abs().testBit(bit)) {
          int part = shiftLeft(monomial(term.getKey()), bit);
          total = coefficient.signum() > 0 ? add(total, part) : subtract(total, part);
        }
      }
    }
    // The sums above have recorded a polynomial over delayed streams, which says less.
    if (total != ZERO && total != ONES) {
      polynomials.put(total, product);
    }
    return total;
  }

  /** Returns {@code a - b}, if that is the same number whatever the inputs are. */
  Optional<BigInteger> difference(int a, int b) {
    Map<List<Integer>, BigInteger> rest =
        sum(polynomial(a), polynomial(b), BigInteger.ONE.negate());
    return rest.keySet().stream().allMatch(List::isEmpty)
        ? Optional.of(rest.getOrDefault(List.<Integer>of(), BigInteger.ZERO))
        : Optional.empty();
  }

  private int monomial(List<Integer> factors) {
    if (factors.size() < 2) {
      return factors.isEmpty() ? literal(1) : factors.get(0);
    }
    return streams.input("product", factors);
  }

  private Map<List<Integer>, BigInteger> polynomial(int a) {
    Map<List<Integer>, BigInteger> known = polynomials.get(a);
    if (known != null) {
      return known;
    }
    // Of a stream and its complement, -1 - a, only one need be a factor.
    return a < not(a) && !polynomials.containsKey(not(a))
        ? Map.of(List.of(a), BigInteger.ONE)
        : sum(polynomial(ONES), polynomial(not(a)), BigInteger.ONE.negate());
  }

  private int equalTo(int stream, Map<List<Integer>, BigInteger> polynomial) {
    if (isSmall(polynomial)) {
      polynomials.putIfAbsent(stream, polynomial);
    }
    return stream;
  }

  private static boolean isSmall(Map<List<Integer>, BigInteger> polynomial) {
    return polynomial.size() <= MOST_MONOMIALS
        && polynomial.keySet().stream().allMatch(factors -> factors.size() <= MOST_FACTORS);
  }

  /** Returns {@code a + scale * b}. */
  private static Map<List<Integer>, BigInteger> sum(
      Map<List<Integer>, BigInteger> a, Map<List<Integer>, BigInteger> b, BigInteger scale) {
    Map<List<Integer>, BigInteger> sum = new LinkedHashMap<>(a);
    b.forEach((factors, c) -> sum.merge(factors, c.multiply(scale), BigInteger::add));
    sum.values().removeIf(c -> c.signum() == 0);
    return sum;
  }
}
