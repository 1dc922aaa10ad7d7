package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What the parts of one round of a simulation share. */
final class Context {
  /** Something that must be proved, once the round has found all the facts. */
  record Obligation(Supplier<String> failure, Predicate<LocalSolver.Effort> proof) {}

  final Terms terms;
  final Symbols symbols;
  final DataLayout layout;
  final int addressBits;
  final Hypotheses hypotheses;
  final Facts facts;
  final Undefs undefs;
  final Provenance provenance;
  final AliasAnalysis aliases;
  final Memories memories;
  final Accesses accesses;
  final WriteOnlyMemory writeOnly;
  final Roots locals;
  final Choices choices;
  final Coverage coverage;
  final ScopeInstances scopes;
  final List<Obligation> obligations = new ArrayList<>();

  Context(
      Symbols symbols,
      LocalSolver solver,
      Side source,
      Side target,
      Hypotheses hypotheses,
      Path start) {
    this.terms = symbols.terms();
    this.symbols = symbols;
    this.layout = source.scope().layout();
    this.addressBits = layout.indexBits(0);
    this.hypotheses = hypotheses;
    facts = new Facts(terms, solver, this::lemma);
    undefs = new Undefs(symbols);
    provenance = new Provenance(symbols);
    aliases = new AliasAnalysis(terms, provenance, loop -> hypotheses.of(loop).sourceChanges);
    memories = new Memories(symbols, aliases, layout);
    accesses = new Accesses(this, source.function(), target.function());
    writeOnly = new WriteOnlyMemory(this, target);
    locals = new Roots(this, source, target, start);
    choices = new Choices(symbols, target);
    scopes = new ScopeInstances(this, source, target);
    coverage = new Coverage(this, target);
  }

  private Term lemma(Term term, Path path) {
    return terms.all(
        List.of(undefs.lemma(term), provenance.lemma(term), memories.lemma(term, path, accesses)));
  }

  void require(Supplier<String> failure, Predicate<LocalSolver.Effort> proof) {
    obligations.add(new Obligation(failure, proof));
  }

  /** Returns whether {@code target} is proved to refine {@code source} on a path. */
  boolean refines(Path path, Scalar source, Scalar target, LocalSolver.Effort effort) {
    return source.equals(target) || refines(path, source, undefs.isLiteral(source), target, effort);
  }

  /**
   * @param isUndef when the source is an undef literal
   */
  boolean refines(
      Path path, Scalar source, Term isUndef, Scalar target, LocalSolver.Effort effort) {
    Term matters = terms.not(source.poison());
    Term same =
        terms.and(
            terms.or(isUndef, terms.eq(source.bits(), target.bits())),
            terms.or(
                terms.eq(source.provenance(), target.provenance()),
                terms.is(source.provenance(), 0)));
    return facts.entails(path, matters, same, target.undefs(), effort)
        && (source.poison().equals(target.poison())
            || facts.entails(path, matters, terms.not(target.poison()), target.undefs(), effort));
  }

  /** Returns a lane that is no pointer, and never undef. */
  Scalar stable(Term bits, Term poison) {
    return new Scalar(bits, Provenance.none(terms), poison, Set.of());
  }

  int widthOf(Type scalar) {
    return scalar.equals(Type.POINTER) ? addressBits : scalar.laneWidths().get(0);
  }

  /** Returns any value that a callee may return, which is never undef. */
  List<Scalar> reply(Type type, BiFunction<Object, Integer, Term> symbol) {
    List<Scalar> lanes = new ArrayList<>();
    for (Type lane : Type.laneTypes(type)) {
      int index = lanes.size();
      lanes.add(
          new Scalar(
              symbol.apply(List.of("bits", index), widthOf(lane)),
              lane.equals(Type.POINTER)
                  ? symbol.apply(new Provenance.Foreign(index), Provenance.WIDTH)
                  : Provenance.none(terms),
              symbol.apply(List.of("poison", index), 1),
              Set.of()));
    }
    return lanes;
  }

  /** Returns the key of one part of a {@link #reply}, which is foreign if the part is. */
  static Object partOf(Object call, Object part) {
    return part instanceof Provenance.Foreign
        ? new Provenance.Foreign(List.of(call, part))
        : List.of(call, part);
  }
}
