package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Shows that the target's memory refines the source's. Only the changes since the two parted are
 * looked at. For a byte in each place that either side has written, and for a byte in none, the
 * last writer on both sides must be the same event, or stores of refined values to one place.
 */
final class MemoryComparison {
  /**
   * The last writer of a byte.
   *
   * @param writer the bits that a store writes, or else a number for the event or the common memory
   */
  private record Content(Term writer, Term provenance, Term address, Scalar value, Term isUndef) {}

  private record MayCover(Object probe, Object change) {}

  private static final int WRITER_BITS = 32;
  private static final int MOST_CHANGES = 600;

  private final Context context;
  private final Terms terms;
  private final Path path;
  private final Term source;
  private final Term target;

  /** The memories that only one side went through, the oldest first. */
  private final SortedSet<Term> parted = new TreeSet<>(Term.BY_ID);

  private final Set<Place> places = new LinkedHashSet<>();
  private final Map<Object, Integer> writers = new HashMap<>();
  private final List<Scalar> stored = new ArrayList<>();
  private int valueBits = 1;

  MemoryComparison(Context context, Path path, Term source, Term target) {
    this.context = context;
    this.terms = context.terms;
    this.path = path;
    this.source = source;
    this.target = target;
    findParted();
    for (Term memory : parted) {
      Memories.Changed changed = context.memories.changeOf(memory);
      if (changed != null && changed.change() instanceof Change.Store store) {
        places.add(store.place());
        stored.add(store.value());
        valueBits = Math.max(valueBits, store.value().bits().width());
      }
    }
  }

  /** Goes back from both memories, the latest first, until all that is left is common to them. */
  private void findParted() {
    TreeMap<Term, Integer> sides = new TreeMap<>(Term.BY_ID);
    sides.put(source, 1);
    sides.merge(target, 2, (a, b) -> a | b);
    while (sides.containsValue(1) || sides.containsValue(2)) {
      Map.Entry<Term, Integer> latest = sides.pollLastEntry();
      if (latest.getValue() != 3) {
        parted.add(latest.getKey());
      }
      context
          .memories
          .earlier(latest.getKey())
          .forEach(each -> sides.merge(each, latest.getValue(), (a, b) -> a | b));
    }
  }

  /** Returns whether it is proved, for the blocks whose provenance is {@code shown}. */
  boolean holds(Predicate<Term> shown, LocalSolver.Effort effort) {
    if (source.equals(target)) {
      return true;
    }
    return parted.size() <= MOST_CHANGES
        && holdsAt(null, effort)
        && places.stream()
            .filter(
                place ->
                    shown.test(place.provenance())
                        && !context.locals.isOnlyInSource(place.provenance()))
            .allMatch(place -> holdsAt(place, effort));
  }

  /**
   * @param probe the place of the byte that is compared, or null for a byte in none of them
   */
  private boolean holdsAt(@Nullable Place probe, LocalSolver.Effort effort) {
    Map<Term, Content> contents = new HashMap<>();
    Function<Term, Content> contentOf =
        memory ->
            contents.containsKey(memory)
                ? Objects.requireNonNull(contents.get(memory))
                : writtenBy(memory);
    for (Term memory : parted) {
      Memories.Changed changed = context.memories.changeOf(memory);
      if (changed != null) {
        contents.put(
            memory,
            choose(
                covers(changed.change(), probe),
                writtenBy(changed.change()),
                contentOf.apply(changed.before())));
      } else if (memory.op() == Op.ITE) {
        contents.put(
            memory,
            choose(
                memory.operand(0),
                contentOf.apply(memory.operand(1)),
                contentOf.apply(memory.operand(2))));
      }
    }
    Content ours = contentOf.apply(source);
    Content theirs = contentOf.apply(target);
    Term same =
        terms.all(
            List.of(
                terms.eq(ours.writer(), theirs.writer()),
                terms.eq(ours.provenance(), theirs.provenance()),
                terms.eq(ours.address(), theirs.address())));
    return context.facts.entails(
            path,
            terms.or(terms.bool(context.accesses.initializes()), terms.not(ours.value().poison())),
            same,
            Set.of(),
            effort)
        && context.refines(path, ours.value(), ours.isUndef(), theirs.value(), effort);
  }

  /** Returns whether a change writes the byte. */
  private Term covers(Change change, @Nullable Place probe) {
    Term maybe =
        context.symbols.variable(
            new MayCover(
                probe == null ? "elsewhere" : probe,
                change instanceof Change.Store store ? store.place() : change),
            1);
    if (change instanceof Change.Store store) {
      return probe == null
          ? terms.bool(false)
          : terms.or(
              store.place().contains(terms, probe),
              terms.and(maybe, terms.not(context.accesses.areApart(store.place(), probe, path))));
    } else if (change instanceof Change.Lifetime lifetime) {
      if (probe == null) {
        return context.locals.isOnlyInSource(lifetime.provenance()) ? terms.bool(false) : maybe;
      }
      return context.provenance.areApart(lifetime.provenance(), probe.provenance(), false)
          ? terms.bool(false)
          : terms.or(terms.eq(lifetime.provenance(), probe.provenance()), maybe);
    } else if (change instanceof Change.Call call && probe != null) {
      return context.aliases.isSurelySeen(call, probe.provenance())
          ? terms.bool(true)
          : terms.and(maybe, terms.bool(context.aliases.maySee(call, probe.provenance())));
    }
    return change instanceof Change.Iterations ? terms.bool(true) : maybe;
  }

  private Content writtenBy(Object writer) {
    Term none = Provenance.none(terms);
    if (writer instanceof Change.Store store) {
      Scalar value = store.value();
      return new Content(
          terms.constant(WRITER_BITS, value.bits().width()),
          store.place().provenance(),
          store.place().address(),
          value.withBits(terms.zext(value.bits(), valueBits)),
          context.undefs.isLiteral(value));
    }
    return new Content(
        terms.constant(
            WRITER_BITS, -1L - writers.computeIfAbsent(writer, unused -> writers.size())),
        none,
        terms.constant(context.addressBits, 0),
        new Scalar(terms.constant(valueBits, 0), none, terms.bool(false), Set.of()),
        terms.bool(false));
  }

  private Content choose(Term condition, Content a, Content b) {
    return new Content(
        terms.ite(condition, a.writer(), b.writer()),
        terms.ite(condition, a.provenance(), b.provenance()),
        terms.ite(condition, a.address(), b.address()),
        a.value().orElse(terms, condition, b.value()),
        terms.ite(condition, a.isUndef(), b.isUndef()));
  }
}
