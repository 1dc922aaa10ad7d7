package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Keeps values that may be undef exact without quantifiers.
 *
 * <p>Such a value is a set. Its terms have <em>leaves</em>, each of which stands for any member of
 * another set: an undef literal, a load of memory that may hold undef, or a phi of a loop. An
 * operation whose operands share a leaf gives one of them a copy, so that no value reads a leaf
 * twice. The set is then just the image of the terms. If the target's terms refine the source's for
 * all values of the leaves, the source can match each pick of the target by making the same.
 */
final class Undefs {
  /** A value with more leaves becomes a leaf itself. */
  private static final int MOST_LEAVES = 96;

  private record Literal() {}

  /** Another member of a leaf's set. Copy 0 serves to ask whether a value has two members. */
  private record Copy(Term leaf, int number) {}

  /** Whether a term has several values as its leaves range over their sets. */
  private record Varies(Term term) {}

  private record Collapsed(Scalar value, String part) {}

  private final Terms terms;
  private final Symbols symbols;
  private final Map<Term, Set<Term>> leavesOf = new HashMap<>();
  private boolean computedInMemory;

  Undefs(Symbols symbols) {
    this.terms = symbols.terms();
    this.symbols = symbols;
  }

  /** Returns an undef literal. As a pointer it has no provenance. */
  Scalar literal(int width) {
    Term leaf = symbols.variable(new Literal(), width);
    return new Scalar(leaf, Provenance.none(terms), terms.bool(false), Set.of(leaf));
  }

  /** Returns a lane of which each part that is no constant is a leaf. */
  static Scalar ofLeaves(Term bits, Term provenance, Term poison) {
    Set<Term> leaves = new LinkedHashSet<>(List.of(bits, provenance, poison));
    leaves.removeIf(Term::isConstant);
    return new Scalar(bits, provenance, poison, leaves);
  }

  /** Returns whether a lane is just an undef literal, which any bits refine. */
  Term isLiteral(Scalar lane) {
    Term literal = symbols.variable(new Literal(), lane.bits().width());
    if (!lane.undefs().contains(literal)) {
      return terms.bool(false);
    }
    // For each term that reads the literal, when it is the literal. A maximum, say, reads it in its
    // condition too.
    Map<Term, Term> readers = new HashMap<>(Map.of(literal, terms.bool(true)));
    for (Term term : Dag.postOrder(List.of(lane.bits()), each -> each.id() <= literal.id())) {
      if (term.operands().stream().anyMatch(readers::containsKey)) {
        IntFunction<Term> arm = i -> readers.getOrDefault(term.operand(i), terms.bool(false));
        readers.put(
            term,
            term.op() == Op.ITE && !readers.containsKey(term.operand(0))
                ? terms.ite(term.operand(0), arm.apply(1), arm.apply(2))
                : terms.bool(false));
      }
    }
    return readers.getOrDefault(lane.bits(), terms.bool(false));
  }

  /**
   * Notes a value that is stored. The bytes of one that is computed from undef depend on one
   * another.
   */
  void stored(Scalar lane) {
    Predicate<Term> isPlain =
        term ->
            symbols.keyOf(term) instanceof Literal
                || symbols.keyOf(term) instanceof Memories.Loaded;
    if (computedInMemory || lane.isStable() || lane.bits().width() <= Byte.SIZE) {
      return;
    }
    Set<Term> readers = new HashSet<>();
    for (Term term : Dag.postOrder(List.of(lane.bits()), each -> false)) {
      boolean isLeaf = lane.undefs().contains(term);
      if (isLeaf
          || (term.op() != Op.UNINTERPRETED
              && term.operands().stream().anyMatch(readers::contains))) {
        readers.add(term);
        computedInMemory |=
            isLeaf ? !isPlain.test(term) : term.op() != Op.ITE || readers.contains(term.operand(0));
      }
    }
  }

  boolean isComputedInMemory() {
    return computedInMemory;
  }

  /** Returns the same sets, with no leaf in two of them. */
  List<Scalar> apart(List<Scalar> operands) {
    if (operands.stream().allMatch(Scalar::isStable)) {
      return operands;
    }
    List<Scalar> result = new ArrayList<>(operands);
    Set<Term> used = new HashSet<>();
    // The order of age is the same for both orders of a commutative operation.
    List<Integer> order =
        IntStream.range(0, operands.size())
            .boxed()
            .sorted(Comparator.comparing(i -> operands.get(i).bits(), Term.BY_ID))
            .toList();
    for (int i : order) {
      result.set(i, apartFrom(operands.get(i), used));
      used.addAll(result.get(i).undefs());
    }
    return result;
  }

  /** Returns the same set, with none of the leaves in {@code used}. */
  Scalar apartFrom(Scalar operand, Set<Term> used) {
    Scalar lane = operand.undefs().size() > MOST_LEAVES ? collapsed(operand) : operand;
    Map<Term, Term> copies = new HashMap<>();
    Set<Term> leaves = new LinkedHashSet<>();
    for (Term leaf : lane.undefs()) {
      Term copy = leaf;
      Term original = symbols.keyOf(leaf) instanceof Copy of ? of.leaf() : leaf;
      for (int n = 1;
          used.contains(copy) || leaves.contains(copy) || (n > 1 && lane.undefs().contains(copy));
          n++) {
        copy = symbols.variable(new Copy(original, n), leaf.width());
      }
      leaves.add(copy);
      if (!copy.equals(leaf)) {
        copies.put(leaf, copy);
      }
    }
    return copies.isEmpty()
        ? lane
        : new Scalar(
            renamed(lane.bits(), copies),
            renamed(lane.provenance(), copies),
            renamed(lane.poison(), copies),
            leaves);
  }

  /** Returns the same set, with each leaf in the place of its first copy, and the copy in its. */
  Scalar mirrored(Scalar lane) {
    Map<Term, Term> swaps = new HashMap<>();
    for (Term leaf : lane.undefs()) {
      if (symbols.keyOf(leaf) instanceof Copy copy && copy.number() == 1) {
        swaps.put(leaf, copy.leaf());
        swaps.put(copy.leaf(), leaf);
      }
    }
    return swaps.isEmpty() || !lane.undefs().containsAll(swaps.keySet())
        ? lane
        : new Scalar(
            renamed(lane.bits(), swaps),
            renamed(lane.provenance(), swaps),
            renamed(lane.poison(), swaps),
            lane.undefs());
  }

  private Scalar collapsed(Scalar lane) {
    BiFunction<String, Term, Term> leaf =
        (part, term) ->
            term.isConstant() ? term : symbols.variable(new Collapsed(lane, part), term.width());
    return ofLeaves(
        leaf.apply("bits", lane.bits()),
        leaf.apply("provenance", lane.provenance()),
        leaf.apply("poison", lane.poison()));
  }

  /** Returns whether one of a lane's terms has several values. Only its negation has a lemma. */
  Term varies(Scalar lane, Term part) {
    if (lane.isStable() || part.isConstant()) {
      return terms.bool(false);
    }
    Term plain = part.op() == Op.NOT ? part.operand(0) : part;
    leavesOf.putIfAbsent(plain, lane.undefs());
    return symbols.variable(new Varies(plain), 1);
  }

  /** Returns whether a second pick gives one of a lane's terms another value. */
  Term differs(Set<Term> leaves, Term part) {
    Map<Term, Term> second = new HashMap<>();
    leaves.forEach(leaf -> second.put(leaf, symbols.variable(new Copy(leaf, 0), leaf.width())));
    return terms.ne(part, renamed(part, second));
  }

  Term lemma(Term variable) {
    return symbols.keyOf(variable) instanceof Varies varies
        ? terms.implies(
            differs(Objects.requireNonNull(leavesOf.get(varies.term())), varies.term()), variable)
        : terms.bool(true);
  }

  /**
   * Returns whether a goal that reads these leaves may use that a load equals a stored value or
   * another load. That makes the two pick alike, which is wrong if the goal reads both.
   */
  static boolean mayTieLoads(Symbols symbols, Set<Term> leaves) {
    List<Term> loads =
        leaves.stream().filter(leaf -> symbols.keyOf(leaf) instanceof Memories.Loaded).toList();
    return loads.isEmpty()
        || (loads.size() == leaves.size()
            && loads.stream().map(Term::operands).distinct().count() == 1
            && loads.stream()
                    .map(
                        load ->
                            ((Memories.Loaded) Objects.requireNonNull(symbols.keyOf(load))).whole())
                    .distinct()
                    .count()
                == 1);
  }

  /** The address of a load has one value, and a load that is a leaf must stay the same term. */
  private Term renamed(Term root, Map<Term, Term> leaves) {
    int oldest = leaves.keySet().stream().mapToInt(Term::id).min().orElse(Integer.MAX_VALUE);
    Map<Term, Term> done = new HashMap<>(leaves);
    Predicate<Term> stays =
        term ->
            term.id() < oldest
                || leaves.containsKey(term)
                || symbols.keyOf(term) instanceof Memories.Loaded;
    for (Term term : Dag.postOrder(List.of(root), stays)) {
      done.put(
          term,
          terms.rebuild(
              term, term.operands().stream().map(each -> done.getOrDefault(each, each)).toList()));
    }
    return done.getOrDefault(root, root);
  }
}
