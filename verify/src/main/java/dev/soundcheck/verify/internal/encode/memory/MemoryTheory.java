package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.engine.Theory;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What holds of every real memory, and is left out of the terms until a model breaks it: that equal
 * places hold equal bytes, and that live blocks are valid and lie apart. Most proofs need none of
 * it.
 *
 * <p>It is made when both sides and their obligations have been encoded.
 */
public final class MemoryTheory implements Theory {
  /** After this many models, the congruence of all applications is added at once. */
  private static final int PATIENCE = 6;

  /** So many applications of a function have all their congruences added at the first chance. */
  private static final int FEW = 40;

  /** The size to which a witness's blocks are held, if that is possible. */
  private static final int SMALL_BLOCK = 256;

  /** How much of a model must be right. */
  public enum Demand {
    /** What bears on the condition, apart from the separation of blocks. */
    LIKELY,
    /** What bears on the condition, which is enough to know that it can hold. */
    RELEVANT,
    /** Everything, so that a witness can be read off. */
    TOTAL,
    /** Everything, in a way that the interpreter can follow. */
    PLAIN,
    /** The same, with small blocks. */
    SMALL;

    /** What to ask of a witness, the best first. */
    public static final List<Demand> FOR_WITNESS = List.of(SMALL, PLAIN, TOTAL);
  }

  /** A block, and when it is alive for as long as any other with which it is compared. */
  private record Placed(Term block, Extent extent, Term live, Term stays) {}

  private final CallerMemory caller;
  private final Terms terms;
  private final Demand demand;
  private final List<Placed> blocks = new ArrayList<>();
  private final Set<Term> validity = new LinkedHashSet<>();
  private final List<Supplier<Term>> separations = new ArrayList<>();
  private final List<Term> pins = new ArrayList<>();
  private final List<Term> preferred = new ArrayList<>();
  private boolean prepared;

  public MemoryTheory(CallerMemory caller, Demand demand) {
    this.caller = caller;
    this.terms = caller.terms;
    this.demand = demand;
  }

  /**
   * Makes the memory that of {@code inputs}, whose replies must not name the function's blocks, and
   * in which no allocation fails.
   */
  public MemoryTheory pinnedTo(Inputs inputs) {
    prepare();
    pins.addAll(new MemoryWitness(caller).factsOf(inputs));
    caller.frames.get(0).log().failures().forEach(failed -> pins.add(terms.not(failed.guard())));
    return this;
  }

  /**
   * Returns the terms to which a function is applied. A choice in one cannot be instantiated twice.
   */
  public static List<Term> arguments(CallerMemory caller) {
    List<Term> arguments = new ArrayList<>();
    caller
        .functions()
        .forEach(function -> function.applications().keySet().forEach(arguments::addAll));
    caller.frames.forEach(
        frame -> frame.locals().forEach(local -> arguments.add(local.extent().end())));
    return arguments;
  }

  @Override
  public List<Term> lemmas(Term condition, Model model, int round) {
    prepare();
    Predicate<Term> matters =
        demand.compareTo(Demand.TOTAL) < 0 ? bearingOn(condition) : term -> true;
    Set<Term> lemmas = new LinkedHashSet<>();
    Stream.concat(validity.stream(), caller.axioms.stream())
        .filter(axiom -> Dag.variables(axiom).stream().anyMatch(matters))
        .forEach(lemmas::add);
    if (demand.compareTo(Demand.PLAIN) >= 0) {
      preferences(lemmas);
    }
    for (UninterpretedFunction function : caller.functions()) {
      Predicate<Term> used =
          result -> result.isConstant() || Dag.variables(result).stream().anyMatch(matters);
      function.congruence(
          model, used, round == PATIENCE || function.applications().size() <= FEW, lemmas);
    }
    lemmas.addAll(pins);
    // Blocks are parted last, as that is costly, and few claims depend on it.
    if (demand != Demand.LIKELY && lemmas.stream().allMatch(model::holds)) {
      for (Supplier<Term> separation : separations) {
        Term lemma = separation.get();
        if (!model.holds(lemma)) {
          lemmas.add(lemma);
        }
      }
      lemmas.removeIf(lemma -> !validity.contains(lemma) && model.holds(lemma));
      lemmas.addAll(lemmas.stream().allMatch(model::holds) ? Set.of() : validity);
    }
    return lemmas.stream().allMatch(model::holds) ? List.of() : List.copyOf(lemmas);
  }

  /**
   * Returns the variables of the condition, and of the arguments of the applications among them.
   */
  private Predicate<Term> bearingOn(Term condition) {
    Set<Term> variables = new HashSet<>(Dag.variables(condition));
    for (boolean grew = true; grew; ) {
      List<Term> arguments = new ArrayList<>();
      for (UninterpretedFunction function : caller.functions()) {
        function
            .applications()
            .forEach(
                (applied, result) -> {
                  if (!Collections.disjoint(variables, Dag.variables(result))) {
                    arguments.addAll(applied);
                  }
                });
      }
      grew = variables.addAll(Dag.variables(arguments));
    }
    return variables::contains;
  }

  private void prepare() {
    if (prepared) {
      return;
    }
    prepared = true;
    if (demand.compareTo(Demand.PLAIN) >= 0) {
      List.copyOf(caller.preferences).forEach(preference -> preferred.add(preference.get()));
    }
    MemoryFrame target = caller.frames.get(0);
    for (List<Term> key : List.copyOf(caller.start.applications().keySet())) {
      Term block = key.get(0);
      Term freed = target.mayBeFreed(block);
      Placed placed =
          new Placed(
              block,
              caller.extent(block),
              caller.isLive(block),
              terms.and(caller.isLive(block), terms.not(freed)));
      Term exists = terms.not(terms.is(block, Pointers.NO_BLOCK));
      validity.add(placed.extent().isValid(terms));
      validity.add(terms.eq(exists, terms.not(terms.is(placed.extent().start(), 0))));
      validity.add(terms.implies(caller.isHeap(block), caller.isWritable(block)));
      for (Placed other : blocks) {
        if (!mayBeMerged(block, other.block())) {
          separate(
              () ->
                  terms.all(List.of(terms.ne(block, other.block()), placed.stays(), other.stays())),
              placed.extent(),
              other.extent());
        }
      }
      blocks.add(placed);
    }
    List<LocalBlock> placed = new ArrayList<>();
    for (MemoryFrame frame : caller.frames) {
      for (LocalBlock local : frame.locals()) {
        if (local.partner() == null) {
          place(frame, local, placed);
          placed.add(local);
        }
      }
    }
  }

  /**
   * The target's blocks lie wherever they may. The source chooses a place apart from all others for
   * each block that has no partner, and there is taken to be room for one of a modest size.
   */
  private void place(MemoryFrame frame, LocalBlock local, List<LocalBlock> others) {
    Extent extent = local.extent();
    validity.add(terms.and(extent.isValid(terms), terms.not(terms.is(extent.start(), 0))));
    Term made = terms.and(local.guard(), terms.not(local.fails()));
    // All modest blocks together take up at most half of the addresses.
    int count = frame.locals().size();
    int zeros = Math.min(caller.width(), Math.max(4, 1 + BigInteger.valueOf(count).bitLength()));
    Term isModest = terms.is(terms.extract(local.size(terms), caller.width() - zeros, zeros), 0);
    // A block that cannot fail must not make the lemmas contradict one another by not fitting.
    boolean mayNotFit = frame.isFromNew(local) || (local.onStack() && !isShared(local));
    Term when = frame.isSource() ? isModest : mayNotFit ? terms.and(made, isModest) : made;
    Term id = caller.block(local.id());
    Term freed = frame.isSource() || local.onStack() ? terms.bool(false) : frame.mayBeFreed(id);
    for (Placed other : blocks) {
      separate(
          () ->
              terms.and(
                  when,
                  frame.isSource() || local.onStack()
                      ? other.live()
                      : terms.and(other.stays(), terms.not(freed))),
          extent,
          other.extent());
    }
    for (LocalBlock other : others) {
      Term both =
          frame.isSource()
              ? when
              : local.isMortal() && other.isMortal()
                  ? terms.and(when, frame.areAliveTogether(local, other))
                  : terms.all(List.of(when, other.guard(), terms.not(other.fails())));
      separate(() -> both, extent, other.extent());
    }
  }

  /** Returns whether the source has a block of the target's too. */
  private boolean isShared(LocalBlock local) {
    return caller.frames.get(caller.frames.size() - 1).local(caller.block(local.id())) != null;
  }

  private void separate(Supplier<Term> when, Extent a, Extent b) {
    separations.add(() -> terms.implies(when.get(), a.isApartFrom(terms, b)));
  }

  /** Two constants may share an address if one of them has no use for its own. */
  private boolean mayBeMerged(Term a, Term b) {
    List<Global> constants =
        Stream.of(a, b)
            .flatMap(block -> caller.globalAt(block).stream())
            .filter(global -> global.constant() || global.function().isPresent())
            .toList();
    return demand.compareTo(Demand.PLAIN) < 0
        && (constants.size() == 2
            ? constants.stream().anyMatch(Global::unnamedAddress)
            : constants.size() == 1
                && !(a.isConstant() && b.isConstant())
                && constants.get(0).unnamedAddress());
  }

  private void preferences(Set<Term> lemmas) {
    lemmas.addAll(preferred);
    caller.freed.applications().values().forEach(frees -> lemmas.add(terms.not(frees)));
    for (Placed placed : blocks) {
      Extent extent = placed.extent();
      if (!placed.block().isConstant()) {
        lemmas.add(terms.not(caller.isConstantGlobal(placed.block())));
      }
      if (demand == Demand.SMALL && caller.width() > Short.SIZE) {
        Term most = terms.constant(caller.width(), Math.max(SMALL_BLOCK, extent.least()));
        lemmas.add(terms.ule(terms.sub(extent.end(), extent.start()), most));
      }
    }
    for (MemoryFrame frame : caller.frames) {
      for (LocalBlock local : frame.locals()) {
        lemmas.add(terms.not(local.fails()));
        if (demand == Demand.SMALL
            && caller.width() > Short.SIZE
            && !local.size(terms).isConstant()) {
          lemmas.add(
              terms.implies(
                  local.guard(),
                  terms.ule(local.size(terms), terms.constant(caller.width(), SMALL_BLOCK))));
        }
      }
    }
  }
}
