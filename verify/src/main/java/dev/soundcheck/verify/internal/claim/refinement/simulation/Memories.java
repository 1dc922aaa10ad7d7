package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The states of memory, as terms. Each is the initial memory, a choice between two, or a variable
 * that stands for a {@link Change} to an earlier one.
 *
 * <p>A load goes back along that chain past the changes that cannot touch it, as in LLVM's
 * MemorySSA. It ends in a stored value, or in an uninterpreted function of the memory and the
 * place. Two loads that a pass may merge thus get one term.
 */
final class Memories {
  /** Wide enough for all memories to differ, which a pure callee can tell. */
  private static final int WIDTH = 32;

  private static final int MOST_STEPS = 400;
  private static final int DEEPEST_CHOICE = 40;

  /** The key of a memory. */
  record Changed(Term before, Change change) {}

  /**
   * The function that gives one part of a loaded lane.
   *
   * @param isLane whether it may be undef and comes from a vector, whose lanes may share one undef
   */
  record Loaded(Type type, boolean mayBeUndef, boolean isLane, String part) {
    /** Returns what the bits, the provenance and the poison of one load share. */
    Loaded whole() {
      return new Loaded(type, mayBeUndef, isLane, "");
    }
  }

  /**
   * A load of one lane.
   *
   * @param tags its alias metadata, or null if the source may make no such access. It is then
   *     resolved without the promises that only an access makes.
   */
  record Load(
      Place place, Type type, boolean mayBeUndef, boolean isLane, @Nullable Instruction tags) {
    Load at(Place other) {
      return new Load(other, type, mayBeUndef, isLane, tags);
    }

    Load piece(Terms terms, long first, long end) {
      Term address = terms.add(place.address(), terms.constant(place.address().width(), first));
      return new Load(
          new Place(place.provenance(), address, end - first),
          new Type.Int(Byte.SIZE * (int) (end - first)),
          mayBeUndef,
          isLane,
          tags);
    }
  }

  private final Terms terms;
  private final Symbols symbols;

  private final AliasAnalysis aliases;
  private final DataLayout layout;
  private final Map<List<Object>, Scalar> resolved = new HashMap<>();
  private int steps;

  Memories(Symbols symbols, AliasAnalysis aliases, DataLayout layout) {
    this.terms = symbols.terms();
    this.symbols = symbols;

    this.aliases = aliases;
    this.layout = layout;
  }

  Term initial() {
    return symbols.variable("memory", WIDTH);
  }

  /** Returns what stands for the memory before a call that makes it not matter. */
  private Term forgotten() {
    return symbols.variable("forgotten", WIDTH);
  }

  Term after(Term before, Change change) {
    return symbols.variable(new Changed(before, change), WIDTH);
  }

  @Nullable Changed changeOf(Term memory) {
    return symbols.keyOf(memory) instanceof Changed changed ? changed : null;
  }

  /** Returns the memories that one is made of. */
  List<Term> earlier(Term memory) {
    Changed changed = changeOf(memory);
    return changed != null
        ? List.of(changed.before())
        : memory.op() == Op.ITE ? memory.operands().subList(1, 3) : List.of();
  }

  /** Returns the changes that may have led from one of {@code starts} to {@code memory}. */
  Set<Change> changesSince(Set<Term> starts, Term memory) {
    Set<Change> changes = new LinkedHashSet<>();
    Set<Term> seen = new HashSet<>(starts);
    for (Deque<Term> work = new ArrayDeque<>(List.of(memory)); !work.isEmpty(); ) {
      Term at = work.pop();
      if (seen.add(at)) {
        Optional.ofNullable(changeOf(at)).ifPresent(changed -> changes.add(changed.change()));
        earlier(at).forEach(work::push);
      }
    }
    return changes;
  }

  Scalar load(Term memory, Load load) {
    steps = 0;
    return byPointer(memory, load, 3);
  }

  /** A load through a choice of pointers is the choice of the loads. */
  private Scalar byPointer(Term memory, Load load, int depth) {
    Term address = load.place().address();
    if (depth == 0 || address.op() != Op.ITE) {
      return resolve(memory, load, DEEPEST_CHOICE);
    }
    Term condition = address.operand(0);
    return byPointer(arm(memory, condition, 1), load.at(arm(load.place(), condition, 1)), depth - 1)
        .orElse(
            terms,
            condition,
            byPointer(
                arm(memory, condition, 2), load.at(arm(load.place(), condition, 2)), depth - 1));
  }

  private static Place arm(Place place, Term condition, int arm) {
    return new Place(
        arm(place.provenance(), condition, arm),
        arm(place.address(), condition, arm),
        place.size());
  }

  private static Term arm(Term term, Term condition, int arm) {
    return term.op() == Op.ITE && term.operand(0).equals(condition) ? term.operand(arm) : term;
  }

  private Scalar resolve(Term memory, Load load, int depth) {
    List<Object> key = List.of(memory, load);
    Scalar value = resolved.get(key);
    if (value == null) {
      value = walk(memory, load, depth);
      resolved.put(key, value);
    }
    return value;
  }

  private Scalar walk(Term memory, Load load, int depth) {
    Term at = memory;
    for (Changed changed = changeOf(at);
        changed != null && steps++ < MOST_STEPS;
        changed = changeOf(at)) {
      Scalar stored =
          changed.change() instanceof Change.Store store
              ? forwarded(store, changed.before(), load, depth)
              : null;
      if (stored != null) {
        return stored;
      }
      if (!aliases.spares(changed.change(), load.place(), load.tags())) {
        return opaque(
            isCommon(changed.change(), load.place()) ? after(forgotten(), changed.change()) : at,
            load);
      }
      at = changed.before();
    }
    if (at.op() != Op.ITE || depth == 0 || steps++ >= MOST_STEPS) {
      return opaque(at, load);
    }
    return resolve(at.operand(1), load, depth - 1)
        .orElse(terms, at.operand(0), resolve(at.operand(2), load, depth - 1));
  }

  /**
   * Returns whether both sides surely hold the same at a place after a change, whatever came
   * before.
   */
  private boolean isCommon(Change change, Place place) {
    return change instanceof Change.Call call && aliases.isSurelySeen(call, place.provenance());
  }

  /** Returns the loaded value, if some of its bytes plainly come from a store. */
  private @Nullable Scalar forwarded(Change.Store store, Term before, Load load, int depth) {
    Place written = store.place();
    Place place = load.place();
    OptionalLong offset =
        written.provenance().equals(place.provenance())
            ? written.offsetFrom(terms, place)
            : OptionalLong.empty();
    if (offset.isEmpty()
        || offset.getAsLong() >= place.size()
        || offset.getAsLong() <= -written.size()) {
      return null;
    }
    if (offset.getAsLong() == 0 && store.type().equals(load.type())) {
      return store.value();
    }
    if (!isData(store.type()) || !isData(load.type()) || load.isLane()) {
      return null;
    }
    long first = Math.max(0, offset.getAsLong());
    long end = Math.min(place.size(), offset.getAsLong() + written.size());
    long low =
        layout.isBigEndian()
            ? offset.getAsLong() + written.size() - end
            : first - offset.getAsLong();
    List<Scalar> pieces = new ArrayList<>();
    if (first > 0) {
      pieces.add(resolve(before, load.piece(terms, 0, first), depth));
    }
    pieces.add(
        store
            .value()
            .withBits(
                terms.extract(
                    store.value().bits(), Byte.SIZE * (int) low, Byte.SIZE * (int) (end - first))));
    if (end < place.size()) {
      pieces.add(resolve(before, load.piece(terms, end, place.size()), depth));
    }
    return joined(pieces);
  }

  /**
   * Joins integers that lie one after another, unless two may be undef, and so may or may not pick
   * alike.
   */
  private @Nullable Scalar joined(List<Scalar> pieces) {
    Set<Term> undefs = Scalar.undefsOf(pieces);
    if (pieces.stream().filter(piece -> !piece.isStable()).count() > 1) {
      return null;
    }
    Term bits =
        pieces.stream()
            .map(Scalar::bits)
            .reduce((a, b) -> layout.isBigEndian() ? terms.concat(a, b) : terms.concat(b, a))
            .orElseThrow();
    return new Scalar(
        bits,
        Provenance.none(terms),
        terms.any(pieces.stream().map(Scalar::poison).toList()),
        undefs);
  }

  /** Returns whether a type is no pointer, and fills its bytes. */
  boolean isData(Type type) {
    return !type.equals(Type.POINTER) && layout.sizeInBits(type) % Byte.SIZE == 0;
  }

  private Scalar opaque(Term memory, Load load) {
    // To read the same bits as a float or as an integer is the same.
    Type type =
        isData(load.type()) ? new Type.Int((int) layout.sizeInBits(load.type())) : load.type();
    BiFunction<String, Integer, Term> part =
        (name, width) ->
            symbols.apply(
                new Loaded(type, load.mayBeUndef(), load.isLane(), name),
                width,
                memory,
                load.place().provenance(),
                load.place().address());
    Term bits = part.apply("bits", (int) layout.sizeInBits(type));
    Term based =
        type.equals(Type.POINTER)
            ? part.apply("provenance", Provenance.WIDTH)
            : Provenance.none(terms);
    Term poison = part.apply("poison", 1);
    return load.mayBeUndef()
        ? Undefs.ofLeaves(bits, based, poison)
        : new Scalar(bits, based, poison, Set.of());
  }

  /**
   * Relates a load that the walk could not resolve to the store before it, and to earlier memory.
   */
  Term lemma(Term term, Path path, Accesses accesses) {
    if (!(symbols.keyOf(term) instanceof Loaded loaded)) {
      return terms.bool(true);
    }
    Place place = new Place(term.operand(1), term.operand(2), layout.storeSize(loaded.type()));
    Load load = new Load(place, loaded.type(), loaded.mayBeUndef(), loaded.isLane(), null);
    Function<Scalar, Term> is =
        value ->
            terms.eq(
                term,
                switch (loaded.part()) {
                  case "bits" -> value.bits();
                  case "poison" -> value.poison();
                  default -> value.provenance();
                });
    Changed changed = changeOf(term.operand(0));
    if (changed == null) {
      return is.apply(load(term.operand(0), load));
    }
    if (changed.before().equals(forgotten())) {
      return terms.bool(true);
    }
    Term lemma =
        terms.implies(
            accesses.isSpared(changed.change(), place, path),
            is.apply(load(changed.before(), load)));
    if (changed.change() instanceof Change.Store store
        && store.place().size() == place.size()
        && (store.type().equals(loaded.type())
            || (isData(store.type()) && isData(loaded.type())))) {
      lemma =
          terms.and(
              lemma, terms.implies(store.place().contains(terms, place), is.apply(store.value())));
    }
    return lemma;
  }
}
