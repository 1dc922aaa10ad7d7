package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Linear laws that relate the hidden products and quotients of one query. Each law is true when
 * every variable has the value that it stands for.
 *
 * <p>The main law is that a product which does not wrap is monotonic: {@code k <= a} gives {@code k
 * * b <= a * b}. A quotient q of n by b has such a product, {@code q * b = n - r}. So the law turns
 * "the counter has not passed the trip count" into "the recurrence has not passed the limit".
 */
final class ProductLaws {
  /** The laws speak of the iterations that lie this far from a counter's. */
  private static final List<Integer> OFFSETS = List.of(-2, -1, 0, 1);

  /** The most pairs of a counter and another product that are compared. */
  private static final int MOST_PAIRS = 8;

  /** A counter's low bits times a step. */
  private record Stepped(Term counter, Term step) {}

  /** The wrapping product of two unsigned numbers, and whether it is exact. */
  private record Product(Term times, Term factor, Term value, Term fits) {}

  private final Terms terms;
  private final ProductAbstraction.Variables variables;
  private final Set<Term> counters = new LinkedHashSet<>();
  private final Map<Stepped, Term> values = new LinkedHashMap<>();
  private final Map<Stepped, List<Product>> neighbours = new LinkedHashMap<>();
  private final Set<Product> quotients = new LinkedHashSet<>();
  private final Set<Product> products = new LinkedHashSet<>();
  private final Set<Term> laws = new LinkedHashSet<>();

  ProductLaws(Terms terms, ProductAbstraction.Variables variables) {
    this.terms = terms;
    this.variables = variables;
  }

  void addCounter(Term counter) {
    counters.add(counter);
  }

  void add(Term law) {
    laws.add(law);
  }

  /** Returns what stands for {@code (counter + offset) * step}, at the width of the step. */
  Term stepped(Term counter, BigInteger offset, Term step) {
    Term value =
        values.computeIfAbsent(
            new Stepped(counter, step),
            unused -> variables.of("stepped", step.width(), counter, step));
    return terms.add(value, terms.mul(step, terms.constant(step.width(), offset)));
  }

  /** Returns when that product overflows as unsigned, or null if the offset is too great. */
  @Nullable Term overflows(Term counter, BigInteger offset, Term step) {
    BigInteger near = Bits.signed(Bits.wrap(offset, step.width()), step.width());
    int index = near.bitLength() < Integer.SIZE ? OFFSETS.indexOf(near.intValue()) : -1;
    return index < 0 ? null : terms.not(near(new Stepped(counter, step)).get(index).fits);
  }

  /** Returns what stands for a {@code MUL} or a {@code UMUL_OVERFLOW}. */
  Term product(Op op, Term a, Term b) {
    Term value = variables.of("product", a.width(), a, b);
    Term fits = fits(a, b);
    for (Product product :
        List.of(new Product(a, b, value, fits), new Product(b, a, value, fits))) {
      if (!product.times.isConstant() && products.add(product)) {
        addBaseCases(product);
      }
    }
    return op == Op.MUL ? value : terms.not(fits);
  }

  /** Returns what stands for a {@code UDIV} or a {@code UREM}. */
  Term division(Op op, Term n, Term divisor) {
    Term quotient = variables.of("quotient", n.width(), n, divisor);
    Term multiple = variables.of("multiple", n.width(), n, divisor);
    Term remainder = terms.sub(n, multiple);
    Product product = new Product(quotient, divisor, multiple, terms.bool(true));
    quotients.add(product);
    addBaseCases(product);
    laws.add(terms.ule(multiple, n));
    laws.add(
        terms.ite(terms.is(divisor, 0), terms.is(quotient, -1), terms.ult(remainder, divisor)));
    return op == Op.UDIV ? quotient : remainder;
  }

  /** Returns only that a counter's products are zero where the counter is. */
  Term atZero() {
    List<Term> zeros = new ArrayList<>();
    values.forEach(
        (each, value) -> zeros.add(terms.implies(terms.is(each.counter, 0), terms.is(value, 0))));
    return terms.all(zeros);
  }

  /** Returns every law. */
  Term all() {
    Stream.concat(quotients.stream(), products.stream())
        .flatMap(
            other ->
                counters.stream()
                    .filter(counter -> counter.width() >= other.factor.width())
                    .map(counter -> Map.entry(counter, other)))
        .limit(MOST_PAIRS)
        .forEach(pair -> monotonic(pair.getKey(), pair.getValue()));
    values.forEach(
        (each, value) -> {
          laws.add(terms.implies(terms.is(each.step, 0), terms.is(value, 0)));
          congruent(each.step, value, terms.constant(each.step.width(), 1), each.counter);
          values.forEach((other, theirs) -> relate(each, value, other, theirs));
        });
    return terms.and(atZero(), terms.all(laws));
  }

  /** One counter times equal steps gives equal products. Each pair is related in one order only. */
  private void relate(Stepped a, Term ofA, Stepped b, Term ofB) {
    int order = Integer.compare(a.step.width(), b.step.width());
    if (!a.counter.equals(b.counter) || order > 0 || (order == 0 && ofA.id() >= ofB.id())) {
      return;
    }
    congruent(a.step, ofA, b.step, ofB);
    if (order == 0 && neighbours.containsKey(a) && neighbours.containsKey(b)) {
      for (int i = 0; i < OFFSETS.size(); i++) {
        laws.add(
            terms.implies(
                terms.eq(a.step, b.step), terms.eq(near(a).get(i).fits, near(b).get(i).fits)));
      }
    }
  }

  /** Relates two products of one counter, at the width of the first. The second is no narrower. */
  private void congruent(Term step, Term value, Term otherStep, Term otherValue) {
    Term theirs = terms.extract(otherStep, 0, step.width());
    Term low = terms.extract(otherValue, 0, step.width());
    laws.add(terms.implies(terms.eq(step, theirs), terms.eq(value, low)));
    laws.add(terms.implies(terms.eq(step, terms.neg(theirs)), terms.eq(value, terms.neg(low))));
  }

  /** Compares a product with the same factor times each iteration number near a counter's. */
  private void monotonic(Term counter, Product other) {
    for (Product own : near(new Stepped(counter, other.factor))) {
      laws.add(terms.implies(terms.ule(own.times, other.times), isAtMost(own, other)));
      laws.add(terms.implies(terms.ule(other.times, own.times), isAtMost(other, own)));
    }
  }

  /** Returns the product at each of the {@link #OFFSETS}, and states how one leads to the next. */
  private List<Product> near(Stepped product) {
    List<Product> known = neighbours.get(product);
    if (known != null) {
      return known;
    }
    List<Product> all = new ArrayList<>();
    Term step = product.step;
    Term low = terms.extract(product.counter, 0, step.width());
    for (int offset : OFFSETS) {
      Term k = terms.add(low, terms.constant(low.width(), offset));
      Term value = stepped(product.counter, BigInteger.valueOf(offset), step);
      Term fits = fits(k, step);
      laws.add(terms.implies(terms.is(k, 0), terms.and(fits, terms.is(value, 0))));
      laws.add(terms.implies(terms.and(fits, terms.not(terms.is(step, 0))), terms.ule(k, value)));
      if (!all.isEmpty()) {
        Product before = all.get(all.size() - 1);
        Term grows = terms.and(before.fits, terms.ule(before.value, value));
        laws.add(terms.or(terms.is(k, 0), terms.eq(fits, grows)));
      }
      all.add(new Product(k, step, value, fits));
    }
    neighbours.put(product, all);
    return all;
  }

  /** With a constant factor, overflow is a comparison, and needs no variable. */
  private Term fits(Term a, Term b) {
    return b.isConstant()
        ? terms.not(terms.binary(Op.UMUL_OVERFLOW, a, b))
        : variables.of("fits", 1, a, b);
  }

  /** Returns what follows if the exact value of {@code a} is at most that of {@code b}. */
  private Term isAtMost(Product a, Product b) {
    return terms.implies(b.fits, terms.and(a.fits, terms.ule(a.value, b.value)));
  }

  /** States a product by 0 or 1, and that an exact product by more is greater. */
  private void addBaseCases(Product product) {
    Term times = product.times;
    Term factor = product.factor;
    for (List<Term> order : List.of(List.of(times, factor), List.of(factor, times))) {
      Term a = order.get(0);
      Term b = order.get(1);
      Term greater = terms.or(terms.is(b, 0), terms.ult(b, product.value));
      laws.add(
          terms.ite(
              terms.is(a, 0),
              terms.and(product.fits, terms.is(product.value, 0)),
              terms.ite(
                  terms.is(a, 1),
                  terms.and(product.fits, terms.eq(product.value, b)),
                  terms.implies(product.fits, greater))));
    }
  }
}
