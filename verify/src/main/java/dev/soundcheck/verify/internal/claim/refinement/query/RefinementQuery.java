package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.encode.Encoder;
import dev.soundcheck.verify.internal.encode.Environment;
import dev.soundcheck.verify.internal.encode.SymbolicValue;
import dev.soundcheck.verify.internal.encode.UndefSource;
import dev.soundcheck.verify.internal.encode.memory.CallerMemory;
import dev.soundcheck.verify.internal.encode.memory.MemoryTheory;
import dev.soundcheck.verify.internal.engine.Engines;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Searches for inputs on which a target fails to refine a source. The two must have no {@link
 * PairCompatibility#obstacle}. A query is used once, on one thread.
 */
public final class RefinementQuery {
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
      EncodedPair encoding = encode(arguments);
      CallerMemory memory = encoding.environment().memory().orElseThrow();
      EncodedFunction ours = encoding.source();
      EncodedFunction theirs = encoding.target();
      List<Term> failures = Obligations.of(terms, ours.summary(), theirs.summary());
      if (memory.hasSeveralPairings()
          || encoding.isSingleInstance()
          || ours.summary().calls().stream().anyMatch(CallTerms::isPure)) {
        return false;
      }
      return encoding
              .cegqi(encoding.targetIsOver(), encoding.sourceFinishes(), false)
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
      EncodedPair encoding = encode(withoutUndef());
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
      EncodedPair encoding = encode(arguments);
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
                    ? solver
                        .modulo(
                            new MemoryTheory(
                                environment.memory().orElseThrow(), MemoryTheory.Demand.LIKELY))
                        .until(solver.deadline().atMost(100))
                    : solver,
                List.of(terms.bool(true)))
            instanceof Answer.Unsat;
  }

  /** Returns the claim about loop-free functions, without undef arguments or the premise. */
  public RefinementConditions conditions() {
    return RefinementConditions.of(terms, encode(withoutUndef()));
  }

  /**
   * Returns whether the {@link #conditions} decide the claim. They fix each callee's reply before
   * the source chooses, which favours the source too much if its choices decide which calls are
   * made.
   */
  public boolean hasExactConditions() {
    EncodedPair encoding = encode(withoutUndef());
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
    Term assumed = PartialArguments.close(terms, open, theirs.summary(), premise);
    try {
      EncodedFunction ours = side(new Encoder(terms, source, environment), open);
      return search(
          solver, new EncodedPair(terms, open, environment, ours, theirs, assumed), false);
    } catch (TooLarge e) {
      EncodedFunction fewer = side(new Encoder(terms, source, environment).sharingChoices(), open);
      return search(
          solver, new EncodedPair(terms, open, environment, fewer, theirs, assumed), true);
    }
  }

  /**
   * @param proofOnly whether the source was encoded with only some of its choices
   */
  private QueryResult search(Solver solver, EncodedPair encoding, boolean proofOnly) {
    EncodedFunction ours = encoding.source();
    EncodedFunction theirs = encoding.target();
    FailureSearch search = new FailureSearch(encoding, wantsWitness && !proofOnly);
    Term given = terms.and(encoding.premise(), encoding.targetIsOver());
    Term finishes = encoding.sourceFinishes();
    FailureSearch.Finding finding = search.find(solver, given, finishes);
    // The witness checker accepts no witness in which the source passes poison to a pure callee.
    if (finding.answer() instanceof Answer.Sat first) {
      Term passes = ours.passesPoisonToPureCall(terms);
      if (!passes.isZero() && (search.isGuess() || first.model().holds(passes))) {
        FailureSearch.Finding other =
            search.find(solver, given, terms.and(finishes, terms.not(passes)));
        finding = other.answer() instanceof Answer.Sat ? other : finding;
      }
    }
    Term signals = theirs.minnumSignals(terms);
    Term disputed = terms.or(signals, theirs.floatChoiceVaries(terms));
    if (finding.answer() instanceof Answer.Sat first && first.model().holds(disputed)) {
      finding = search.find(solver, terms.and(given, terms.not(disputed)), finishes);
      if (finding.answer() instanceof Answer.Unsat) {
        return new QueryResult.Unknown(
            first.model().holds(signals)
                ? "it fails only if minnum or maxnum turns a signaling NaN into a NaN, on which LLVM is of two minds"
                : "it fails only by a choice of a float operation that reads undef, on which the LangRef is silent");
      }
    }
    Answer answer = finding.answer();
    if (answer instanceof Answer.Sat sat) {
      return proofOnly
          ? new QueryResult.Unknown("the source reads undef along too many paths")
          : new QueryResult.Broken(
              encoding
                  .environment()
                  .inputs(sat.model(), encoding.arguments(), theirs.summary(), ours.summary()),
              sat.model(),
              sat.engine(),
              finding.doubt());
    }
    // That search let any undefined behaviour of the source excuse the target. A proof needs more:
    // see SourceUbExcuse.
    if (answer instanceof Answer.Unsat
        && encoding.cut().isZero()
        && mayEscapeFalsely(encoding)
        && !isSettled(solver, encoding, encoding.premise())) {
      return new QueryResult.Unknown(
          "it was shown only for callees that answer alike whatever the source's freeze chooses");
    }
    if (answer instanceof Answer.Unsat
        && !encoding.cut().isZero()
        && !isSettled(solver.until(solver.deadline().share(0.3)), encoding, encoding.premise())) {
      covered = Math.min(ours.rounds(), theirs.rounds());
      return new QueryResult.Unknown("some executions are longer than those covered");
    }
    ranOutOfTime |= TimeLimit.ranOut(answer) && encoding.cut().isZero();
    return answer instanceof Answer.Unsat unsat
        ? new QueryResult.Proved(unsat.engine())
        : new QueryResult.Unknown(((Answer.Unknown) answer).reason());
  }

  /**
   * Returns whether, given {@code assumed}, the source can match every execution of the target,
   * within the unrolling.
   */
  private boolean isSettled(Solver solver, EncodedPair encoding, Term assumed) {
    Answer answer =
        new FailureSearch(encoding, false).settle(solver, assumed, terms.not(escape(encoding)));
    ranOutOfTime |= TimeLimit.ranOut(answer);
    return answer instanceof Answer.Unsat;
  }

  private boolean mayEscapeFalsely(EncodedPair encoding) {
    return !escape(encoding).equals(encoding.source().summary().isUndefined());
  }

  private Term escape(EncodedPair encoding) {
    return SourceUbExcuse.of(
        terms, encoding.environment(), encoding.source(), encoding.target().summary());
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

  private EncodedPair encode(List<Argument> given) {
    Environment environment = environment(target);
    EncodedFunction theirs = side(new Encoder(terms, target, environment), given);
    return new EncodedPair(
        terms,
        given,
        environment,
        side(new Encoder(terms, source, environment), given),
        theirs,
        premise);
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
