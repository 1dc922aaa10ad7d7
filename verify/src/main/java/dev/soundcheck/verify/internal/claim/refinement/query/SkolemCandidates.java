package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.UndefSource;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.FloatSort;
import dev.soundcheck.verify.internal.term.FloatTerms;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Substitution;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Guesses Skolem functions for the source's choices, in terms of the target's. A poor guess costs
 * only time: the source may make any choice, so a proof under any guess is a proof.
 */
public final class SkolemCandidates {
  private static final int MOST_COMPARISONS = 200_000;

  /** What two choices score for being made for the same use, which outweighs all else. */
  private static final int SAME_USE = 4;

  private final Terms terms;
  private final List<Choice> source;
  private final List<Choice> target;
  private final Substitution clean;
  private final FloatSkolems floats;
  private final Map<Term, Term> targetValues = new HashMap<>();
  private final Map<Term, Term> targetFreezes = new HashMap<>();
  private final Map<Term, Set<Term>> paths = new HashMap<>();

  /**
   * @param values the target's results that do not depend on undef
   */
  public SkolemCandidates(
      Terms terms,
      List<Argument> arguments,
      List<Choice> source,
      List<Choice> target,
      List<ValueTerms> values) {
    this.terms = terms;
    this.source = source.stream().filter(Choice::free).toList();
    this.target = target.stream().filter(Choice::free).toList();
    // Two terms correspond if they are the same once nothing is undef or poison.
    Map<Term, Term> defined = new HashMap<>();
    for (Argument argument : arguments) {
      argument.origins().forEach(origin -> defined.put(origin.isUndef(), terms.bool(false)));
      for (LaneTerms lane : argument.base().lanes()) {
        if (lane.poison().op() == Op.VARIABLE) {
          defined.put(lane.poison(), terms.bool(false));
        }
      }
    }
    Stream.concat(this.source.stream(), this.target.stream())
        .forEach(choice -> defined.put(choice.variable(), plain(choice)));
    clean = new Substitution(terms, defined);
    floats = new FloatSkolems(terms, this.source, this.target, clean);
    if (this.source.stream().anyMatch(Choice::isOfPoison)) {
      indexTarget(values);
    }
  }

  /** Returns the source's free choices. */
  List<Choice> choices() {
    return source;
  }

  FloatSkolems floats() {
    return floats;
  }

  /** Returns the target's free choices. */
  List<Choice> targetChoices() {
    return target;
  }

  /**
   * Returns a term for each of the {@code wanted} choices, from the target's that are {@code seen}.
   */
  public Map<Term, Term> of(Set<Term> wanted, Set<Term> seen) {
    Map<Term, Term> guess = new HashMap<>();
    Map<Term, Term> partners = partners(wanted, seen);
    for (Choice choice : source) {
      if (choice.floating() != null) {
        if (choice.isFrozen() || wanted.contains(choice.variable())) {
          guess.put(choice.variable(), floats.mirror(choice, seen));
        }
      } else if (choice.origin() == null) {
        guess.put(choice.variable(), frozenResult(frozenLane(choice).bits(), guess));
      } else if (choice.isFrozen() || wanted.contains(choice.variable())) {
        guess.put(choice.variable(), partners.getOrDefault(choice.variable(), plain(choice)));
      }
    }
    return guess;
  }

  /**
   * Guesses what the source's freeze makes of poison: the target's like value, or else the same
   * expression of what the target has frozen.
   */
  private Term frozenResult(Term operand, Map<Term, Term> earlier) {
    Term plain = clean.apply(operand);
    Term alike = targetValues.get(plain);
    if (alike != null) {
      return alike;
    }
    Term thawed = terms.substitute(plain, targetFreezes);
    return thawed.equals(plain) ? terms.substitute(operand, earlier) : thawed;
  }

  /**
   * Returns the variables that {@code failure} depends on. A use of a partly undef lane mentions
   * every member of its set, which would hide the member that the target used in this failure.
   */
  Set<Term> readBy(Term failure) {
    Map<Term, Term> bases = new HashMap<>();
    for (Choice choice : source) {
      UndefSource origin = choice.origin();
      if (origin != null && origin.isPartial()) {
        bases.put(choice.variable(), plain(choice));
      }
    }
    return new HashSet<>(
        Dag.variables(bases.isEmpty() ? failure : terms.substitute(failure, bases)));
  }

  /** Returns terms that {@code choice} might well be, the likelier first. */
  List<Term> alternatives(Choice choice, Set<Term> seen) {
    int width = choice.variable().width();
    Set<Term> found = new LinkedHashSet<>();
    for (Choice other : target) {
      if (seen.contains(other.variable())
          && other.variable().width() == width
          && sameOrigin(choice, other)) {
        found.add(other.variable());
      }
    }
    found.add(plain(choice));
    UndefSource origin = choice.origin();
    if (origin != null) {
      found.addAll(origin.members());
    }
    BigInteger sign = Bits.signBit(width);
    for (BigInteger edge :
        List.of(
            BigInteger.ZERO,
            Bits.mask(width),
            BigInteger.ONE,
            sign,
            sign.subtract(BigInteger.ONE))) {
      found.add(terms.constant(width, edge));
    }
    return new ArrayList<>(found);
  }

  private void indexTarget(List<ValueTerms> values) {
    for (ValueTerms value : values) {
      for (LaneTerms lane : value.lanes()) {
        targetValues.put(clean.apply(lane.bits()), lane.bits());
      }
    }
    for (Choice choice : target) {
      if (choice.isOfPoison()) {
        LaneTerms operand = frozenLane(choice);
        Term plain = clean.apply(operand.bits());
        Term frozen = terms.ite(operand.poison(), choice.variable(), operand.bits());
        targetValues.put(plain, frozen);
        if (!plain.isConstant()) {
          targetFreezes.put(plain, frozen);
        }
      }
    }
  }

  private static LaneTerms frozenLane(Choice choice) {
    return choice.context().values().get(0).lanes().get(0);
  }

  /**
   * Pairs the source's uses of undef with the target's, the most alike first. Two uses share a
   * partner only once every other is taken, since the source must mostly follow each of the
   * target's. A frozen choice is made once for all uses, so it must not follow the target's at any
   * one use.
   */
  private Map<Term, Term> partners(Set<Term> wanted, Set<Term> seen) {
    record Pairing(Term ours, Term theirs, double likeness) {}
    boolean tooMany = (long) source.size() * target.size() > MOST_COMPARISONS;
    List<Pairing> pairings = new ArrayList<>();
    for (Choice choice : source) {
      if (choice.origin() == null || !(choice.isFrozen() || wanted.contains(choice.variable()))) {
        continue;
      }
      for (Choice other : target) {
        boolean usable = choice.isFrozen() ? other.isFrozen() : seen.contains(other.variable());
        if (usable
            && other.variable().width() == choice.variable().width()
            && sameOrigin(choice, other)) {
          double likeness = tooMany ? 0 : likeness(choice, other);
          pairings.add(new Pairing(choice.variable(), other.variable(), likeness));
          if (tooMany) {
            break;
          }
        }
      }
    }
    pairings.sort((a, b) -> Double.compare(b.likeness(), a.likeness()));
    Map<Term, Term> partners = new HashMap<>();
    Set<Term> taken = new HashSet<>();
    for (Pairing pairing : pairings) {
      if (pairing.likeness() >= SAME_USE
          && !partners.containsKey(pairing.ours())
          && taken.add(pairing.theirs())) {
        partners.put(pairing.ours(), pairing.theirs());
      }
    }
    pairings.forEach(pairing -> partners.putIfAbsent(pairing.ours(), pairing.theirs()));
    return partners;
  }

  private double likeness(Choice ours, Choice theirs) {
    Set<Term> a = path(ours);
    Set<Term> b = path(theirs);
    double shared = a.stream().filter(b::contains).count();
    double score = shared / (a.size() + b.size() - shared + 1);
    if (ours.origin() != null
        && theirs.origin() != null
        && ours.origin().lane() == theirs.origin().lane()) {
      score += 2;
    }
    return score
        + (ours.site().equals(theirs.site()) ? SAME_USE : 0)
        - 1e-6 * Math.abs(ordinal(source, ours) - ordinal(target, theirs))
        + 1;
  }

  /**
   * Returns how many choices of the same lane were made before {@code choice}, for the same use.
   */
  private static int ordinal(List<Choice> side, Choice choice) {
    int count = 0;
    for (int i = 0;
        i < side.size() && i < 200 && !side.get(i).variable().equals(choice.variable());
        i++) {
      count += side.get(i).site().equals(choice.site()) && sameOrigin(side.get(i), choice) ? 1 : 0;
    }
    return count;
  }

  /** Returns what is computed from a choice. */
  private Set<Term> path(Choice choice) {
    return paths.computeIfAbsent(
        choice.variable(),
        variable -> {
          Set<Term> path = new HashSet<>();
          int lane = choice.origin() == null ? 0 : choice.origin().lane();
          for (ValueTerms value : choice.context().values()) {
            if (!value.lanes().isEmpty()) {
              Term bits = clean.apply(withoutChoices(value, lane % value.lanes().size()));
              path.add(bits.op() == Op.NOT ? bits.operand(0) : bits);
              // Reads that feed a comparison are alike, however differently the two sides spell it.
              if (bits.width() == 1 && variable.width() > 1) {
                path.add(terms.bool(true));
              }
            }
          }
          return path;
        });
  }

  /**
   * Of a float, returns the magnitude, which neither a negation nor the choice of a NaN changes.
   */
  private Term withoutChoices(ValueTerms value, int lane) {
    Term bits = value.lanes().get(lane).bits();
    if (Type.scalarOf(value.type()) instanceof Type.Floating format) {
      FloatTerms floats = terms.floats(new FloatSort(format.exponentBits(), format.precision()));
      return floats.magnitude(floats.numeric(bits));
    }
    return bits;
  }

  private static boolean sameOrigin(Choice a, Choice b) {
    if (a.floating() != null || b.floating() != null) {
      return false;
    }
    UndefSource ours = a.origin();
    UndefSource theirs = b.origin();
    return (ours == null || ours.isLiteral())
        ? (theirs == null || theirs.isLiteral())
        : ours.equals(theirs);
  }

  private Term plain(Choice choice) {
    UndefSource origin = choice.origin();
    return origin == null ? terms.constant(choice.variable().width(), 0) : origin.base().bits();
  }
}
