package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.encode.Encoder;
import dev.soundcheck.verify.internal.encode.Environment;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.SymbolicValue;
import dev.soundcheck.verify.internal.encode.UndefSource;
import dev.soundcheck.verify.internal.encode.memory.CallerMemory;
import dev.soundcheck.verify.internal.encode.memory.MemoryTheory;
import dev.soundcheck.verify.internal.engine.Engines;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Searches for inputs on which a target fails to refine a source. The two must have no {@link
 * PairCompatibility#obstacle}. A query is used once, on one thread.
 */
public final class RefinementQuery {
  /** How many ways of picking from partly undef arguments the premise is assumed for. */
  private static final int MOST_PICKS = 256;

  private final Terms terms;
  private final CutPoints source;
  private final CutPoints target;
  private final List<Argument> arguments;
  private final Term premise;
  private final boolean twice;
  private final boolean hasMemory;
  private boolean poisonInMemory = true;
  private @Nullable Inputs fixed;
  private boolean wantsWitness = true;
  private int rounds = 1;
  private int covered;
  private boolean ranOutOfTime;

  /** Both sides, encoded in one environment. */
  private record Encoding(
      List<Argument> arguments,
      Environment environment,
      EncodedFunction source,
      EncodedFunction target,
      Term premise) {}

  /**
   * @param premise a condition on the arguments' base values. It is assumed of every value in a
   *     partly undef argument's set, up to a few hundred combinations; the caller confirms it of a
   *     witness.
   */
  public RefinementQuery(
      Terms terms, IrFunction source, IrFunction target, List<Argument> arguments, Term premise) {
    this(terms, new CutPoints(source), new CutPoints(target), arguments, premise);
  }

  /** Makes a query about two functions that are cut already. */
  public RefinementQuery(
      Terms terms, CutPoints source, CutPoints target, List<Argument> arguments, Term premise) {
    this.terms = terms;
    this.source = source;
    this.target = target;
    this.arguments = List.copyOf(arguments);
    this.premise = premise;
    this.hasMemory = Pointers.occurIn(source.function()) || Pointers.occurIn(target.function());
    this.twice = PairCompatibility.holdsChoices(source.function(), target.function());
  }

  /**
   * Returns new arguments for {@code source}. A noundef argument is neither poison nor undef, since
   * the source would be undefined.
   */
  public static List<Argument> arguments(
      Terms terms, IrFunction source, boolean poison, boolean undef) {
    List<Argument> arguments = new ArrayList<>();
    for (Parameter parameter : source.parameters()) {
      boolean free =
          !parameter.attributes().noundef() && !PointerAttributes.of(parameter).impliesNoundef();
      arguments.add(
          Argument.fresh(
              terms,
              source,
              arguments.size(),
              poison && free,
              undef && free ? Argument.Undef.WHOLLY : Argument.Undef.NEVER));
    }
    return arguments;
  }

  /** Unrolls each loop this many times. A longer execution is never taken to be right. */
  public RefinementQuery unrolling(int passes) {
    rounds = passes;
    return this;
  }

  /**
   * Says whether the memory that others supply may hold poison, as it may unless this is called.
   */
  public RefinementQuery withPoisonInMemory(boolean allowed) {
    poisonInMemory = allowed;
    return this;
  }

  /** Says whether a failure's inputs will be run. If not, their memory need not be consistent. */
  public RefinementQuery wantingWitness(boolean wanted) {
    wantsWitness = wanted;
    return this;
  }

  /**
   * Returns whether, on these inputs, the target has a run that no choice of the source matches.
   * The arguments must be those of the inputs, whose choices are ignored.
   */
  public boolean failsOn(Inputs inputs, Solver solver) {
    fixed = inputs;
    try {
      Encoding encoding = encode(arguments);
      CallerMemory memory = encoding.environment().memory().orElseThrow();
      EncodedFunction ours = encoding.source();
      EncodedFunction theirs = encoding.target();
      List<Term> failures = Obligations.of(terms, ours.summary(), theirs.summary());
      if (memory.hasSeveralPairings()
          || isSingleInstance(encoding)
          || ours.summary().calls().stream().anyMatch(CallTerms::isPure)) {
        return false;
      }
      Term over = terms.or(terms.not(theirs.unfinished()), theirs.summary().isUndefined());
      Term finishes = terms.not(terms.or(ours.summary().isUndefined(), ours.unfinished()));
      return cegqi(encoding, over, finishes, false)
              .solve(
                  solver.modulo(
                      new MemoryTheory(memory, MemoryTheory.Demand.TOTAL).pinnedTo(inputs)),
                  failures)
          instanceof Answer.Sat;
    } catch (TooLarge e) {
      return false;
    }
  }

  /** Returns the unrolling depth up to which an inconclusive search found no failure, or 0. */
  public int roundsCovered() {
    return covered;
  }

  /** Returns whether a question whose answer could have completed a proof lacked time. */
  public boolean ranOutOfTime() {
    return ranOutOfTime;
  }

  /** Searches first with no argument undef, which is cheaper and gives plainer witnesses. */
  public QueryResult check(Solver solver) {
    return TimeLimit.within(
        solver.deadline(),
        terms,
        () -> checkInStages(solver),
        () -> new QueryResult.Unknown(TimeLimit.RAN_OUT));
  }

  private QueryResult checkInStages(Solver solver) {
    try {
      Encoding encoding = encode(withoutUndef());
      QueryResult plain = search(solver, encoding, false);
      if (plain instanceof QueryResult.Proved && mayChooseTooOften(encoding.source())) {
        return new QueryResult.Unknown(
            "it was shown only if a float operation that reads undef chooses anew at each use");
      }
      if (!(plain instanceof QueryResult.Proved proved)
          || arguments.stream().allMatch(argument -> argument.origins().isEmpty())) {
        return plain;
      }
      QueryResult finding = checkWithUndef(solver, proved);
      if (finding instanceof QueryResult.Unknown unknown) {
        return new QueryResult.Unknown(unknown.reason() + "; it holds when no argument is undef");
      }
      return finding instanceof QueryResult.Proved again
          ? new QueryResult.Proved(Engines.heavier(proved.engine(), again.engine()))
          : finding;
    } catch (TooLarge e) {
      return new QueryResult.Unknown(
          hasMemory
              ? "undef or memory is read along too many paths"
              : "undef is read along too many paths");
    }
  }

  private boolean mayChooseTooOften(EncodedFunction ours) {
    return ours.summary().choices().stream().anyMatch(c -> c.floating() != null && !c.isFrozen())
        && new FloatUndefs(source.function()).mayReadMaskedUndef();
  }

  /**
   * Returns the positions of the arguments for which this query does not cover undef. It covers an
   * argument whose being undef ends every execution early, as it usually does if a loop branches on
   * it.
   */
  public Set<Integer> unsettledUndefs(Solver solver) {
    Set<Integer> open = new TreeSet<>();
    for (int i = 0; i < arguments.size(); i++) {
      if (!arguments.get(i).origins().isEmpty()) {
        open.add(i);
      }
    }
    return open.isEmpty()
        ? open
        : TimeLimit.within(
            solver.deadline(),
            terms,
            () -> withoutSettled(open, solver),
            () -> {
              ranOutOfTime = true;
              return open;
            });
  }

  private Set<Integer> withoutSettled(Set<Integer> open, Solver solver) {
    try {
      Encoding encoding = encode(arguments);
      open.removeIf(
          i -> {
            Term undef =
                terms.any(arguments.get(i).origins().stream().map(UndefSource::isUndef).toList());
            return isSettled(
                solver.until(solver.deadline().share(0.5)), encoding, terms.and(premise, undef));
          });
    } catch (TooLarge e) {
      return open;
    }
    return open;
  }

  /** Returns whether the premise and a defined source are known never to go together. */
  public boolean isVacuous(Solver solver) {
    return TimeLimit.within(solver.deadline(), terms, () -> isNeverDefined(solver), () -> false);
  }

  private boolean isNeverDefined(Solver solver) {
    List<Argument> plain = withoutUndef();
    Environment environment = environment(source);
    EncodedFunction side;
    try {
      side =
          EncodedFunction.encode(
              terms, new Encoder(terms, source, environment), symbolicValues(plain), rounds);
    } catch (TooLarge e) {
      return false;
    }
    SkolemCandidates guess =
        new SkolemCandidates(terms, plain, side.summary().choices(), List.of(), List.of());
    Cegqi cegqi =
        new Cegqi(
            terms,
            premise,
            terms.not(side.summary().isUndefined()),
            guess,
            side.choosesPureCalls());
    return !side.freezesIntoEffects()
        && cegqi.solve(
                hasMemory
                    ? modulo(solver, environment, MemoryTheory.Demand.LIKELY)
                        .until(solver.deadline().atMost(100))
                    : solver,
                List.of(terms.bool(true)))
            instanceof Answer.Unsat;
  }

  /**
   * The claim without undef arguments, as conditions.
   *
   * @param defined that the source has no undefined behaviour
   * @param fails that it has none, and the target does not refine it
   * @param choices the source's: a witness must satisfy {@code fails} for all their values
   * @param frozenChoices those of {@code choices} that a freeze makes
   * @param targetUses the target's choices for the undef that it returns or passes to a call
   */
  public record Conditions(
      Term defined,
      Term fails,
      List<Term> choices,
      List<Term> frozenChoices,
      List<Term> targetUses) {}

  /** Returns the claim about loop-free functions, without undef arguments or the premise. */
  public Conditions conditions() {
    Encoding encoding = encode(withoutUndef());
    FunctionSummary ours = encoding.source().summary();
    Term defined = terms.not(ours.isUndefined());
    return new Conditions(
        defined,
        terms.and(defined, terms.any(Obligations.of(terms, ours, encoding.target().summary()))),
        ours.choices().stream().filter(Choice::free).map(Choice::variable).toList(),
        ours.choices().stream()
            .filter(c -> c.free() && c.isFrozen())
            .map(Choice::variable)
            .toList(),
        encoding.target().summary().choices().stream()
            .filter(
                c ->
                    c.free()
                        && (c.site().purpose() == Choice.Purpose.RESULT
                            || c.site().purpose() == Choice.Purpose.ARGUMENT))
            .map(Choice::variable)
            .toList());
  }

  /**
   * Returns whether the {@link #conditions} decide the claim. They fix each callee's reply before
   * the source chooses, which favours the source too much if its choices decide which calls are
   * made.
   */
  public boolean hasExactConditions() {
    Encoding encoding = encode(withoutUndef());
    return !hasMemory && !encoding.source().choosesPureCalls() && !mayEscapeFalsely(encoding);
  }

  private QueryResult checkWithUndef(Solver solver, QueryResult.Proved plain) {
    Environment environment = environment(target);
    EncodedFunction theirs;
    List<Argument> open = arguments;
    try {
      theirs = side(new Encoder(terms, target, environment), arguments);
      if (theirs.unfinished().isZero()) {
        open =
            SingleUseShortcut.remaining(
                source.function(), target.function(), arguments, theirs.summary());
      }
      if (open.stream().allMatch(argument -> argument.origins().isEmpty())) {
        return plain;
      }
      if (!open.equals(arguments)) {
        environment = environment(target);
        theirs = side(new Encoder(terms, target, environment), open);
      }
    } catch (TooLarge e) {
      return new QueryResult.Unknown("the target reads undef along too many paths");
    }
    Term assumed = closePartialArguments(open, theirs.summary());
    try {
      EncodedFunction ours = side(new Encoder(terms, source, environment), open);
      return search(solver, new Encoding(open, environment, ours, theirs, assumed), false);
    } catch (TooLarge e) {
      EncodedFunction fewer = side(new Encoder(terms, source, environment).sharingChoices(), open);
      return search(solver, new Encoding(open, environment, fewer, theirs, assumed), true);
    }
  }

  /**
   * Limits each partly undef lane to its base and the values that the target used, and returns the
   * premise for those sets. A larger set would only give the source more choices, and the premise
   * more to cover.
   */
  private Term closePartialArguments(List<Argument> open, FunctionSummary theirs) {
    Set<Term> constrained = new HashSet<>(Dag.variables(premise));
    List<Map<Term, Term>> picks = new ArrayList<>(List.of(Map.of()));
    for (Argument argument : open) {
      for (UndefSource origin : argument.origins()) {
        if (!origin.isPartial()) {
          continue;
        }
        Term base = origin.base().bits();
        List<Term> members = new ArrayList<>(List.of(base));
        theirs.choices().stream()
            .filter(c -> c.free() && origin.equals(c.origin()))
            .forEach(c -> members.add(c.variable()));
        origin.close(members);
        int earlier = picks.size() * members.size() <= MOST_PICKS ? picks.size() : 1;
        for (int i = 0; constrained.contains(base) && i < earlier; i++) {
          for (Term member : members.subList(1, members.size())) {
            Map<Term, Term> pick = new HashMap<>(picks.get(i));
            pick.put(base, terms.ite(origin.isUndef(), member, base));
            picks.add(pick);
          }
        }
      }
    }
    return terms.all(picks.stream().map(pick -> terms.substitute(premise, pick)).toList());
  }

  /**
   * @param proofOnly whether the source was encoded with only some of its choices
   */
  private QueryResult search(Solver plain, Encoding encoding, boolean proofOnly) {
    EncodedFunction ours = encoding.source();
    EncodedFunction theirs = encoding.target();
    Term defined = terms.not(ours.summary().isUndefined());

    Term over = terms.or(terms.not(theirs.unfinished()), theirs.summary().isUndefined());
    List<Term> contents = MemoryObligations.contents(terms, ours.summary(), theirs.summary());
    List<Term> failures = Obligations.with(terms, ours.summary(), theirs.summary(), contents);
    Map<String, Term> doubts = MemoryPromises.doubts(terms, ours.summary(), theirs.summary());
    boolean once = isSingleInstance(encoding);
    Solver solver = modulo(plain, encoding.environment(), MemoryTheory.Demand.RELEVANT);
    Term given = terms.and(encoding.premise(), over);
    Term finishes = terms.and(defined, terms.not(ours.unfinished()));
    Optional<List<Term>> lockstep =
        contents.isEmpty()
            ? Optional.empty()
            : LockstepWrites.failures(terms, ours.summary(), theirs.summary());
    Answer answer = new Answer.Unknown("");
    if (lockstep.isPresent()) {
      answer =
          cegqi(encoding, given, finishes, once)
              .solve(
                  solver.until(solver.deadline().share(0.6)),
                  Obligations.with(terms, ours.summary(), theirs.summary(), lockstep.get()));
    }
    if (!(answer instanceof Answer.Unsat)) {
      answer = cegqi(encoding, given, finishes, once).solve(solver, failures);
    }
    String doubt = "";
    for (Iterator<String> reasons = doubts.keySet().iterator();
        answer instanceof Answer.Unsat && reasons.hasNext(); ) {
      String reason = reasons.next();
      List<Term> broken = List.of(Objects.requireNonNull(doubts.get(reason)));
      Answer kept = cegqi(encoding, given, finishes, true).solve(solver, broken);
      if (!(kept instanceof Answer.Unsat)) {
        answer = kept;
        failures = broken;
        doubt = reason;
      }
    }
    if (answer instanceof Answer.Sat sat && hasMemory && wantsWitness) {
      answer = withWholeMemory(plain, encoding, given, finishes, failures, sat);
    }
    // The witness checker accepts no witness in which the source passes poison to a pure callee.
    if (answer instanceof Answer.Sat first) {
      Term passes = ours.passesPoisonToPureCall(terms);
      if (!passes.isZero() && (once || first.model().holds(passes))) {
        Answer other =
            cegqi(encoding, given, terms.and(finishes, terms.not(passes)), once)
                .solve(solver, failures);
        answer = other instanceof Answer.Sat ? other : answer;
      }
    }
    Term signals = theirs.minnumSignals(terms);
    Term disputed = terms.or(signals, theirs.floatChoiceVaries(terms));
    if (answer instanceof Answer.Sat first && first.model().holds(disputed)) {
      answer =
          cegqi(encoding, terms.and(given, terms.not(disputed)), finishes, once)
              .solve(solver, failures);
      if (answer instanceof Answer.Unsat) {
        return new QueryResult.Unknown(
            first.model().holds(signals)
                ? "it fails only if minnum or maxnum turns a signaling NaN into a NaN, on which LLVM is of two minds"
                : "it fails only by a choice of a float operation that reads undef, on which the LangRef is silent");
      }
    }
    if (answer instanceof Answer.Sat sat) {
      return proofOnly
          ? new QueryResult.Unknown("the source reads undef along too many paths")
          : new QueryResult.Broken(
              encoding
                  .environment()
                  .inputs(sat.model(), encoding.arguments(), theirs.summary(), ours.summary()),
              sat.model(),
              sat.engine(),
              doubt);
    }
    // That search let any undefined behaviour of the source excuse the target. A proof needs more:
    // see SourceUbExcuse.
    if (answer instanceof Answer.Unsat
        && cut(encoding).isZero()
        && mayEscapeFalsely(encoding)
        && !isSettled(solver, encoding, encoding.premise())) {
      return new QueryResult.Unknown(
          "it was shown only for callees that answer alike whatever the source's freeze chooses");
    }
    if (answer instanceof Answer.Unsat
        && !cut(encoding).isZero()
        && !isSettled(solver.until(solver.deadline().share(0.3)), encoding, encoding.premise())) {
      covered = Math.min(ours.rounds(), theirs.rounds());
      return new QueryResult.Unknown("some executions are longer than those covered");
    }
    ranOutOfTime |= TimeLimit.ranOut(answer) && cut(encoding).isZero();
    return answer instanceof Answer.Unsat unsat
        ? new QueryResult.Proved(unsat.engine())
        : new QueryResult.Unknown(((Answer.Unknown) answer).reason());
  }

  /**
   * Finds a failure again, with a memory that is consistent throughout and as plain as it can be.
   * That is worth its cost only once a failure is known. It is quickest with the values that were
   * found.
   */
  private Answer withWholeMemory(
      Solver solver,
      Encoding encoding,
      Term given,
      Term defined,
      List<Term> failures,
      Answer.Sat found) {
    boolean chooses = encoding.source().summary().choices().stream().anyMatch(Choice::free);
    List<Term> shown = chooses ? failures : failures.stream().filter(found.model()::holds).toList();
    List<Term> values = new ArrayList<>();
    encoding.arguments().stream()
        .filter(argument -> !argument.base().type().mayHoldPointer())
        .forEach(argument -> values.addAll(argument.base().terms()));
    encoding.target().summary().choices().stream()
        .filter(Choice::free)
        .forEach(choice -> values.add(choice.variable()));
    Term same =
        terms.all(
            values.stream()
                .map(
                    value ->
                        terms.eq(value, terms.constant(value.width(), found.model().value(value))))
                .toList());
    for (MemoryTheory.Demand demand : MemoryTheory.Demand.FOR_WITNESS) {
      Solver whole = modulo(solver, encoding.environment(), demand);
      for (Term fixedValues : new LinkedHashSet<>(List.of(same, terms.bool(true)))) {
        Answer answer =
            cegqi(encoding, terms.and(given, fixedValues), defined, isSingleInstance(encoding))
                .solve(whole.until(whole.deadline().share(0.5)), shown);
        if (answer instanceof Answer.Sat) {
          return answer;
        }
      }
    }
    return found;
  }

  /**
   * Returns whether, given {@code assumed}, the source can match every execution of the target,
   * within the unrolling.
   */
  private boolean isSettled(Solver solver, Encoding encoding, Term assumed) {
    FunctionSummary ours = encoding.source().summary();
    List<Term> failures = new ArrayList<>(List.of(cut(encoding)));
    failures.addAll(Obligations.of(terms, ours, encoding.target().summary()));
    failures.addAll(MemoryPromises.doubts(terms, ours, encoding.target().summary()).values());
    Answer answer =
        cegqi(encoding, assumed, terms.not(escape(encoding)), isSingleInstance(encoding))
            .solve(modulo(solver, encoding.environment(), MemoryTheory.Demand.RELEVANT), failures);
    ranOutOfTime |= TimeLimit.ranOut(answer);
    return answer instanceof Answer.Unsat;
  }

  private boolean mayEscapeFalsely(Encoding encoding) {
    return !escape(encoding).equals(encoding.source().summary().isUndefined());
  }

  private Term escape(Encoding encoding) {
    return SourceUbExcuse.of(
        terms, encoding.environment(), encoding.source(), encoding.target().summary());
  }

  private Term cut(Encoding encoding) {
    return terms.or(encoding.source().unfinished(), encoding.target().unfinished());
  }

  /**
   * Returns whether the source's choices can be instantiated only once. A pure callee's reply is
   * one variable, and so is a byte of memory, which cannot stand for its value at several
   * arguments.
   */
  private static boolean isSingleInstance(Encoding encoding) {
    return encoding.source().choosesPureCalls()
        || encoding
            .environment()
            .memory()
            .filter(memory -> encoding.source().choosesAmong(MemoryTheory.arguments(memory)))
            .isPresent();
  }

  private Cegqi cegqi(Encoding encoding, Term given, Term defined, boolean once) {
    return new Cegqi(terms, given, defined, guess(encoding), once)
        .probing(
            encoding.environment().memory().map(CallerMemory::probeVariables).orElse(Set.of()));
  }

  private static Solver modulo(Solver solver, Environment environment, MemoryTheory.Demand demand) {
    return environment
        .memory()
        .map(memory -> solver.modulo(new MemoryTheory(memory, demand)))
        .orElse(solver);
  }

  /** Returns a new world for the source, and for {@code other}, which is encoded first. */
  private Environment environment(CutPoints other) {
    Environment environment =
        fixed == null ? new Environment(terms) : new Environment(terms, fixed.replies());
    Map<String, Integer> ids = new HashMap<>();
    if (fixed != null) {
      fixed
          .memory()
          .forEach(
              block ->
                  ids.put(
                      block.global().isEmpty() ? " " + block.id() : block.global(), block.id()));
    }
    return hasMemory
        ? environment.with(
            new CallerMemory(terms, source.function(), other.function(), poisonInMemory, ids))
        : environment;
  }

  private SkolemCandidates guess(Encoding encoding) {
    EncodedFunction theirs = encoding.target();
    return new SkolemCandidates(
        terms,
        encoding.arguments(),
        encoding.source().summary().choices(),
        theirs.summary().choices(),
        theirs.summary().values());
  }

  private Encoding encode(List<Argument> given) {
    Environment environment = environment(target);
    EncodedFunction theirs = side(new Encoder(terms, target, environment), given);
    return new Encoding(
        given, environment, side(new Encoder(terms, source, environment), given), theirs, premise);
  }

  private EncodedFunction side(Encoder encoder, List<Argument> given) {
    return EncodedFunction.encode(
        terms, encoder.observingTwice(twice), symbolicValues(given), rounds);
  }

  private List<Argument> withoutUndef() {
    return arguments.stream().map(Argument::withoutUndef).toList();
  }

  private static List<SymbolicValue> symbolicValues(List<Argument> given) {
    return given.stream().map(Argument::symbolic).toList();
  }
}
