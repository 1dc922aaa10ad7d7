package dev.soundcheck.verify.internal.claim.rule;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.RewriteFlags;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.FloatConstants;
import dev.soundcheck.rule.internal.Instance;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleSemantics;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.SoundcheckFault;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import dev.soundcheck.verify.internal.claim.refinement.query.QueryResult;
import dev.soundcheck.verify.internal.claim.refinement.query.Reservations;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides rules under one set of options, until one deadline. */
public final class RuleProver {
  /** The rest of the time goes to sampling the typings that the proof did not reach. */
  private static final double PROOF_SHARE = 0.96;

  private static final int SAMPLED_BATCHES = 2;
  private static final String TOO_MANY_PATHS = "undef is read along too many paths";

  private final Verifier verifier;
  private final Options options;
  private final Solver solver;
  private final Cores cores;

  /** Starts the verifier's time-out. */
  public RuleProver(Verifier verifier, Cores cores) {
    this(verifier, verifier.options(), Solver.of(verifier), cores);
  }

  private RuleProver(Verifier verifier, Options options, Solver solver, Cores cores) {
    this.verifier = verifier;
    this.options = options;
    this.solver = solver;
    this.cores = cores;
  }

  public Options options() {
    return options;
  }

  public Solver solver() {
    return solver;
  }

  /** Returns a prover that stops when {@code share} of the remaining time has gone. */
  public RuleProver share(double share) {
    return new RuleProver(verifier, options, solver.until(solver.deadline().share(share)), cores);
  }

  /** Returns a prover that stops after {@code millis}, if that is sooner. */
  public RuleProver atMost(long millis) {
    return new RuleProver(verifier, options, solver.until(solver.deadline().atMost(millis)), cores);
  }

  /** Returns a prover with a little time of its own, for a small question after a long proof. */
  public RuleProver afresh() {
    return new RuleProver(verifier, options, Solver.of(verifier), cores).share(0.05);
  }

  /** Returns a prover with the same deadline, for other inputs or widths. */
  public RuleProver with(Options.Builder others) {
    return new RuleProver(verifier, others.build(), solver, cores);
  }

  /** Returns the typings that the options ask for, narrowest first. */
  public Stream<Typing> typings(Rule rule) {
    return RuleSemantics.typings(rule, options.minWidth(), options.maxWidth());
  }

  /** Decides {@code rule} at the typings that the options ask for, and at all others if it can. */
  public Proof prove(Rule rule) {
    if (rule.semantics() != Semantics.LLVM || rule.hasMemory()) {
      return proveByEnumeration(rule); // The proof for every width knows only LLVM's integers.
    }
    UnboundedSearch unbounded = new UnboundedSearch(this, rule);
    return unbounded.prove().orElseGet(() -> unbounded.extend(proveByEnumeration(rule)));
  }

  /** Returns a proof at every width, if the automaton finds one. No typing is enumerated. */
  public Optional<Proof> proveEveryWidth(Rule rule) {
    return new UnboundedSearch(this, rule).prove();
  }

  /** Looks briefly for a failure at a typing wider than the options ask for. */
  public Optional<Proof.Refuted> refuteWider(Rule rule) {
    return rule.semantics() == Semantics.LLVM && !rule.hasMemory()
        ? new UnboundedSearch(this, rule).refuteWider()
        : Optional.empty();
  }

  private Proof proveByEnumeration(Rule rule) {
    Proof proof = share(PROOF_SHARE).prove(rule, typings(rule));
    if (proof instanceof Proof.Open open && !rule.hasMemory()) {
      Stream<Typing> rest = typings(rule).filter(t -> t.widest() >= open.at().widest());
      return sample(rule, rest).<Proof>map(found -> found).orElse(proof);
    }
    return proof;
  }

  /** Decides {@code rule} at some of its typings. */
  public Proof prove(Rule rule, Stream<Typing> typings) {
    return new TypingSearch(
            typings.iterator(), typing -> check(rule, typing), solver.deadline(), cores)
        .run();
  }

  /** Looks for a witness by sampling alone. */
  public Optional<Proof.Refuted> sample(Rule rule, Stream<Typing> typings) {
    for (Iterator<Typing> each = typings.iterator();
        each.hasNext() && !solver.deadline().hasPassed(); ) {
      Optional<Proof.Refuted> found;
      try {
        found = ask(rule, each.next(), true, query -> sample(rule, query), Optional.empty());
      } catch (TooLarge e) {
        break; // The paths are as many at every typing.
      }
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private Optional<Proof.Refuted> sample(Rule rule, RuleQuery query) {
    Term fails = query.conditions().fails();
    return solver
        .sample(query.terms().and(query.applies(), fails), SAMPLED_BATCHES)
        .flatMap(model -> confirm(rule, query.witness(model), "sampling", false));
  }

  /** Encodes a rule and puts a question about it. The answer is {@code late} if time runs out. */
  private <T> T ask(
      Rule rule, Typing typing, boolean onlyToCheck, Function<RuleQuery, T> question, T late) {
    Terms terms = new Terms();
    return TimeLimit.within(
        solver.deadline(),
        terms,
        () -> question.apply(new RuleQuery(terms, rule, typing, options, onlyToCheck)),
        () -> late);
  }

  /** Returns whether the answer to a question is yes at every typing, before the deadline. */
  private boolean always(Rule rule, Predicate<RuleQuery> question) {
    return typings(rule)
        .allMatch(
            typing ->
                !solver.deadline().hasPassed() && ask(rule, typing, false, question::test, false));
  }

  /** Returns warnings about a rule that holds, and whether it does so only by saying nothing. */
  public Remarks remarks(Rule rule) {
    boolean neverHolds =
        always(rule, query -> solver.solve(query.terms(), query.applies()) instanceof Answer.Unsat);
    boolean vacuous = neverHolds || always(rule, query -> query.refinement().isVacuous(solver));
    List<String> warnings = new ArrayList<>();
    if (vacuous) {
      warnings.add(
          neverHolds
              ? "warning: the precondition never holds"
              : "warning: the source has undefined behaviour wherever the rule applies");
    }
    List<String> exposed = OtherUsers.exposed(rule);
    if (!exposed.isEmpty()
        && OtherUsers.added(rule, exposed)
            .filter(shared -> prove(shared) instanceof Proof.Proved)
            .isEmpty()) {
      warnings.add(
          "warning: proved only where no other user sees what the freeze chose; add "
              + exposed.stream()
                  .map(name -> "hasOneUse(%" + name + ")")
                  .collect(Collectors.joining(" && ")));
    }
    inexactLiterals(rule).forEach(warnings::add);
    return new Remarks(vacuous, warnings);
  }

  private Stream<String> inexactLiterals(Rule rule) {
    Map<String, Set<Type.Floating>> inexact = new LinkedHashMap<>();
    for (Expr literal : rule.floatLiterals()) {
      typings(rule)
          .map(typing -> (Type.Floating) typing.type(literal))
          .distinct()
          .filter(format -> !FloatConstants.isExact(literal, format))
          .forEach(
              format ->
                  inexact
                      .computeIfAbsent(
                          literal.toString(), unused -> new TreeSet<>(Typing.FORMAT_ORDER))
                      .add(format));
    }
    return inexact.entrySet().stream()
        .map(
            entry ->
                "note: "
                    + entry.getKey()
                    + " is rounded to nearest in "
                    + new Coverage(List.of(), List.copyOf(entry.getValue())));
  }

  /** What there is to say of a rule that holds. */
  public record Remarks(boolean vacuous, List<String> warnings) {}

  /**
   * Returns constants on which the precondition divides by zero, if the narrow typings have any.
   */
  public Optional<RuleWitness> faultInPrecondition(Rule rule) {
    boolean divides =
        rule.precondition()
            .atoms()
            .flatMap(atom -> atom.arguments().stream())
            .flatMap(Expr::all)
            .anyMatch(
                e ->
                    e instanceof Expr.Call call
                        && call.function().isDivision()
                        && !rule.types().isFloat(call));
    for (Typing typing : typings(rule).limit(divides ? 8 : 0).toList()) {
      try {
        Optional<RuleWitness> fault = ask(rule, typing, false, this::fault, Optional.empty());
        if (fault.isPresent()) {
          return fault;
        }
      } catch (TooLarge e) {
        break;
      }
    }
    return Optional.empty();
  }

  private Optional<RuleWitness> fault(RuleQuery query) {
    return solver.solve(query.terms(), query.preconditionFaults()) instanceof Answer.Sat sat
        ? Optional.of(query.witness(sat.model()))
        : Optional.empty();
  }

  private Proof check(Rule rule, Typing typing) {
    if (rule.hasMemory()) {
      return checkWithMemory(new Instance(rule, typing));
    }
    return rule.types().hasFloats() && new Instance(rule, typing).hasRewriteFlags()
        ? new RuleLicence(this, rule, typing).check()
        : checkExactly(rule, typing);
  }

  /** A rule with memory is decided only as far as the model decides the same pair of functions. */
  private Proof checkWithMemory(Instance instance) {
    Optional<String> obstacle =
        instance.hasRewriteFlags()
            ? Optional.of("a rewrite flag in a rule with memory is not modelled")
            : PairCompatibility.obstacle(instance.source(), instance.target());
    if (obstacle.isPresent()) {
      return new Proof.Open(instance.typing(), obstacle.get());
    }
    Proof proof = checkExactly(instance.rule(), instance.typing());
    return Reservations.againstWitness(instance.source(), instance.target())
        .filter(reason -> proof instanceof Proof.Refuted)
        .<Proof>map(reason -> new Proof.Open(instance.typing(), reason))
        .orElse(proof);
  }

  /** Checks the rule after the rewrites that its flags license. A failure there refutes nothing. */
  QueryResult checkLicensed(Rule rule, Typing typing) {
    Terms terms = new Terms();
    try {
      return TimeLimit.within(
          solver.deadline(),
          terms,
          () -> RuleQuery.licensed(terms, rule, typing, options).check(solver).finding(),
          () -> new QueryResult.Unknown(TimeLimit.RAN_OUT));
    } catch (TooLarge e) {
      return new QueryResult.Unknown(TOO_MANY_PATHS);
    }
  }

  /** Decides the rule at one typing, with any rewrite flag ignored in a proof. */
  Proof checkExactly(Rule rule, Typing typing) {
    RuleQuery.Found found;
    try {
      found =
          ask(
              rule,
              typing,
              true,
              query -> query.check(solver),
              new RuleQuery.Found(new QueryResult.Unknown(TimeLimit.RAN_OUT), null));
    } catch (TooLarge e) {
      return new Proof.Open(typing, TOO_MANY_PATHS);
    }
    if (found.finding() instanceof QueryResult.Proved proved) {

      return new Proof.Proved(proved.engine(), Coverage.of(typing), Set.of());
    }
    if (found.finding() instanceof QueryResult.Broken broken) {
      return confirm(rule, Objects.requireNonNull(found.witness()), broken.engine(), true)
          .<Proof>map(refuted -> refuted)
          .orElseGet(() -> unconfirmed(rule, typing, Objects.requireNonNull(found.witness())));
    }
    return new Proof.Open(typing, ((QueryResult.Unknown) found.finding()).reason());
  }

  /** Only where there are choices can the terms and the interpreter differ in good faith. */
  private static Proof unconfirmed(Rule rule, Typing typing, RuleWitness witness) {
    IrFunction source = new Instance(rule, typing).source();
    if (RewriteFlags.occurIn(source)) {
      return new Proof.Open(typing, "the results may differ by what a rewrite flag licenses");
    }
    boolean chooses =
        witness.hasUndef()
            || rule.hasMemory()
            || source.instructions().stream()
                .anyMatch(
                    i ->
                        i.opcode() == Opcode.FREEZE
                            || Floats.isNondeterministic(i)
                            || i.operands().stream()
                                .anyMatch(o -> o instanceof Constant c && c.hasUndef()));
    if (!chooses) {
      throw new SoundcheckFault(
          "the interpreter does not confirm "
              + RuleExplanation.inputs(witness)
              + " at "
              + typing
              + " against "
              + rule.name());
    }
    return new Proof.Open(typing, "the interpreter could not confirm a witness");
  }

  Optional<Proof.Refuted> confirm(
      Rule rule, RuleWitness witness, String engine, boolean narrowest) {
    return new RuleWitnessChecker(rule, witness)
        .failure(() -> Solver.of(verifier))
        .map(failure -> new Proof.Refuted(witness, failure, engine, narrowest));
  }
}
