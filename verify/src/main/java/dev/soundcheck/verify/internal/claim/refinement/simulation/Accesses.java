package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The accesses that the source makes. One of the target is defined if the source makes an access to
 * the same bytes, through the same provenance, with promises that are at least as strong, while the
 * same blocks are alive. That covers bounds, lifetimes, alias metadata and the attributes of the
 * parameters and of the function at once, and needs no arithmetic on blocks.
 */
final class Accesses {
  /** How many accesses at other addresses may be asked to cover one. */
  private static final int MOST_CANDIDATES = 16;

  enum Kind {
    /** No access, but the promise that the bytes could be read. */
    DEREFERENCEABLE,
    READ,
    WRITE
  }

  /**
   * @param lifetimes a term that is equal at two moments at which the same blocks are alive, or
   *     null for a block that is always alive
   * @param read the bits that a read gives
   */
  record Access(
      Kind kind,
      Path path,
      Place place,
      Instruction tags,
      @Nullable Term lifetimes,
      @Nullable Term read) {}

  private final Context context;
  private final Terms terms;
  private final List<Access> all = new ArrayList<>();
  private final Set<Access> distinct = new HashSet<>();
  private final Map<Term, List<Access>> byAddress = new HashMap<>();

  /** Whether the target promises something of the caller's memory that a mere read can break. */
  private final boolean limitsReads;

  private final boolean initializes;

  Accesses(Context context, IrFunction source, IrFunction target) {
    this.context = context;
    this.terms = context.terms;
    MemoryEffects effects = target.declaration().attributes().memory();
    initializes = hasAttribute(target, "initializes");
    limitsReads =
        initializes
            || hasAttribute(source, "noalias")
            || Stream.of("readnone", "writeonly").anyMatch(word -> hasAttribute(target, word))
            || !Stream.of(MemoryEffects.Location.ARGMEM, MemoryEffects.Location.OTHER)
                .allMatch(location -> MemoryEffects.of(effects.access(location)).mayRead());
  }

  private static boolean hasAttribute(IrFunction function, String keyword) {
    return function.parameters().stream()
        .anyMatch(parameter -> PointerAttributes.of(parameter).has(keyword));
  }

  int count() {
    return all.size();
  }

  void add(Access access) {
    all.add(access);
    distinct.add(access);
    Place place = access.place();
    byAddress.computeIfAbsent(place.address(), unused -> new ArrayList<>()).add(access);
    Term end = terms.add(place.address(), terms.constant(context.addressBits, place.size()));
    context.facts.assume(
        access.path(),
        terms.all(
            List.of(
                context.provenance.isInBounds(place.provenance(), place.address()),
                context.provenance.isInBounds(place.provenance(), end),
                terms.ult(place.address(), end),
                terms.not(terms.is(place.address(), 0)))),
        true);
  }

  /**
   * Returns whether an access of the target is proved to be defined.
   *
   * @param position how many accesses the source had made by then, near which to search
   */
  boolean isCovered(Access access, int position, LocalSolver.Effort effort) {
    if (distinct.contains(access)) {
      return true;
    }
    Term harmless = isHarmless(access);
    Term covered = terms.or(harmless, coveredBy(access, at(access.place())));
    if (context.facts.entails(access.path(), covered, Set.of(), LocalSolver.Effort.NEAR)) {
      return true;
    }
    List<Access> near =
        IntStream.range(0, all.size())
            .boxed()
            .sorted(Comparator.comparingInt(i -> Math.abs(i - position)))
            .map(all::get)
            .filter(
                other ->
                    mayCover(other, access)
                        && !context.provenance.areApart(
                            other.place().provenance(), access.place().provenance(), true)
                        && !other.place().contains(terms, access.place()).isZero()
                        && !other.path().given(access.path()).isZero())
            .limit(MOST_CANDIDATES)
            .toList();
    return near.stream()
            .anyMatch(
                other ->
                    context.facts.entails(
                        access.path(),
                        coveredBy(access, List.of(other)),
                        Set.of(),
                        LocalSolver.Effort.NEAR))
        || context.facts.entails(
            access.path(), terms.or(covered, coveredBy(access, near)), Set.of(), effort);
  }

  /** To load a type such as {@code i1} is undefined unless it was stored as that type. */
  private static boolean isPartial(Access access) {
    return access.read() != null && access.read().width() % Byte.SIZE != 0;
  }

  /** Returns whether the target promises to write some bytes, if only with poison. */
  boolean initializes() {
    return initializes;
  }

  private List<Access> at(Place place) {
    return byAddress.getOrDefault(place.address(), List.of());
  }

  /** Returns whether an access needs no cover, as its object is known and it promises nothing. */
  private Term isHarmless(Access access) {
    Provenance.Root root = context.provenance.rootOf(access.place().provenance());
    if (root == null || !access.tags().equals(AliasAnalysis.UNTAGGED) || isPartial(access)) {
      return terms.bool(false);
    }
    boolean isLocal = root.kind() == Provenance.Kind.ALLOCA;
    boolean allowed =
        switch (access.kind()) {
          case DEREFERENCEABLE -> !root.isMortal() || isLocal;
          case READ -> isLocal || (!root.isMortal() && !limitsReads);
          case WRITE -> isLocal && root.isPrivate() && !root.isMortal();
        };
    return terms.and(
        terms.bool(allowed),
        context.provenance.holds(root, access.place().address(), access.place().size()));
  }

  private Term coveredBy(Access access, List<Access> others) {
    Term covered = terms.bool(false);
    for (Access other : others) {
      if (mayCover(other, access)) {
        Term alive =
            other.lifetimes() == null
                    || context.provenance.isSurely(
                        access.place().provenance(), root -> !root.isMortal())
                ? terms.bool(true)
                : terms.eq(other.lifetimes(), Objects.requireNonNull(access.lifetimes()));
        Term made =
            terms.all(
                List.of(
                    other.path().given(access.path()),
                    other.place().contains(terms, access.place()),
                    alive));
        covered = terms.or(covered, made);
      }
    }
    return covered;
  }

  private boolean mayCover(Access source, Access target) {
    boolean kinds =
        switch (target.kind()) {
          case DEREFERENCEABLE -> true;
          case READ ->
              source.kind() == Kind.READ
                  ? !(initializes || isPartial(target))
                      || Objects.equals(source.read(), target.read())
                  : !limitsReads && !isPartial(target);
          case WRITE -> source.kind() == Kind.WRITE;
        };
    Map<String, String> promised =
        new HashMap<>(AliasMetadata.withoutScopes(target.tags()).metadata().carried());
    if (promised.remove(AliasMetadata.TYPE) != null
        && !AliasMetadata.typeFollowsFrom(target.tags(), source.tags())) {
      return false;
    }
    return kinds
        && AliasMetadata.scopesFollowFrom(target.tags(), source.tags())
        && source.tags().metadata().carried().entrySet().containsAll(promised.entrySet());
  }

  /**
   * Returns whether a change leaves a place as it was, by its address or by the source's promises.
   */
  Term isSpared(Change change, Place place, Path path) {
    // A store on a path that is not taken promises nothing, so its own path must be asked for too.
    if (change instanceof Change.Store store) {
      return areApart(store.place(), place, path);
    }
    Term spared = terms.bool(false);
    for (Access access : made(place)) {
      if (context.aliases.spares(change, place, access.tags())) {
        spared = terms.or(spared, access.path().given(path));
      }
    }
    return spared;
  }

  /** Returns whether two places share no byte, by their addresses or by the source's promises. */
  Term areApart(Place a, Place b, Path path) {
    if (context.provenance.areApart(a.provenance(), b.provenance(), false)) {
      return terms.bool(true);
    }
    Term apart = a.isBeside(terms, b);
    for (Access ours : made(a)) {
      for (Access theirs : made(b)) {
        if ((ours.kind() == Kind.WRITE || theirs.kind() == Kind.WRITE)
            && context.aliases.areApart(
                a.provenance(), ours.tags(), b.provenance(), theirs.tags())) {
          apart = terms.or(terms.and(ours.path().given(path), theirs.path().given(path)), apart);
        }
      }
    }
    return apart;
  }

  /** Returns the source's reads and writes of just these bytes. */
  private List<Access> made(Place place) {
    return at(place).stream()
        .filter(access -> access.kind() != Kind.DEREFERENCEABLE && access.place().equals(place))
        .toList();
  }
}
