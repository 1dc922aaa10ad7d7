package dev.soundcheck.verify.internal.claim.rule;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Instance;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.Licence;
import dev.soundcheck.verify.internal.claim.refinement.query.QueryResult;
import dev.soundcheck.verify.internal.claim.refinement.query.RefinementConditions;
import dev.soundcheck.verify.internal.claim.refinement.query.RefinementQuery;
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.encode.Encoder;
import dev.soundcheck.verify.internal.encode.Environment;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.SymbolicValue;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A rule at one typing, as terms. It serves one thread. */
public final class RuleQuery {
  private final Terms terms;
  private final Rule rule;
  private final Instance instance;
  private final IrFunction source;
  private final boolean poison;
  private final List<Argument> arguments = new ArrayList<>();
  private final ConstantTerms constants;
  private final ConstantTerms.Truth precondition;
  private final Term matches;
  private final Term targetFault;
  private final Term applies;

  /** What a check found. A witness has yet to be confirmed. */
  record Found(QueryResult finding, @Nullable RuleWitness witness) {}

  /** Encodes the constants and the precondition, with the kinds of input that are allowed. */
  public RuleQuery(Rule rule, Typing typing, Options options) {
    this(new Terms(), rule, typing, options);
  }

  /** As the other constructor, with the caller's factory of terms. */
  public RuleQuery(Terms terms, Rule rule, Typing typing, Options options) {
    this(terms, rule, typing, options, false);
  }

  /**
   * @param onlyToCheck whether symbols need not be variables, nor terms be right where the rule
   *     does not apply
   */
  RuleQuery(Terms terms, Rule rule, Typing typing, Options options, boolean onlyToCheck) {
    this(terms, new Instance(rule, typing), Instance::source, options, onlyToCheck);
  }

  /** Returns the query whose source has had the rewrites that its flags license. */
  public static RuleQuery licensed(Terms terms, Rule rule, Typing typing, Options options) {
    return new RuleQuery(
        terms,
        Instance.unfolded(rule, typing),
        unfolded -> Licence.of(unfolded.source(), unfolded.target()).source(),
        options,
        false);
  }

  private RuleQuery(
      Terms terms,
      Instance instance,
      Function<Instance, IrFunction> source,
      Options options,
      boolean onlyToCheck) {
    Typing typing = instance.typing();
    this.terms = terms;
    this.rule = instance.rule();
    this.instance = instance;
    this.poison = options.poisonInputs();
    this.source = source.apply(instance);
    this.constants = new ConstantTerms(terms, typing, this::values);
    if (onlyToCheck) {
      constants.defineByExponents(rule.precondition());
    }
    rule.symbols().forEach(constants::symbol);
    Argument.Undef undef = options.undefInputs() ? Argument.Undef.PARTLY : Argument.Undef.NEVER;
    for (Parameter input : instance.inputs()) {
      // The model has no set of pointers, so a pointer is wholly undef or not at all.
      boolean wholly = options.undefInputs() && input.type().mayHoldPointer();
      arguments.add(
          Argument.fresh(
              terms,
              this.source,
              arguments.size(),
              poison,
              wholly ? Argument.Undef.WHOLLY : undef));
    }
    for (Expr expr : instance.constants()) {
      arguments.add(Argument.of(ValueTerms.of(constants.value(expr), terms.bool(false))));
    }
    precondition = constants.truth(rule.precondition());
    targetFault = constants.fault(operands(rule.target()));
    matches = terms.and(terms.not(constants.fault(operands(rule.source()))), constants.facts());
    applies = terms.and(matches, holds(precondition));
  }

  public Terms terms() {
    return terms;
  }

  /** Returns the variable for the bits of an input or a symbolic constant, named as written. */
  public Term variable(String name) {
    return name.startsWith("%")
        ? arguments.get(rule.inputs().indexOf(name.substring(1))).base().bits()
        : constants.symbol(name);
  }

  /** Returns that the source can occur, and the analyses tell no lie. */
  public Term matches() {
    return matches;
  }

  /** Returns that the source matches and the precondition holds. */
  public Term applies() {
    return applies;
  }

  /** Returns that a part of the rule's precondition holds. */
  public Term holds(Precondition part) {
    return holds(constants.truth(part));
  }

  /** Returns that evaluating the precondition divides by zero. */
  Term preconditionFaults() {
    return terms.and(matches, precondition.fault());
  }

  /** Returns that a constant expression in the target divides by zero. */
  public Term targetFaults() {
    return targetFault;
  }

  /**
   * Returns when the target does not refine the source, with no input undef and whether or not the
   * precondition holds.
   */
  public RefinementConditions conditions() {
    RefinementConditions plain = refinement().conditions();
    return new RefinementConditions(
        plain.defined(),
        terms.or(targetFault, plain.fails()),
        plain.choices(),
        plain.frozenChoices(),
        plain.targetUses());
  }

  /** Returns that the source can have no undefined behaviour, and a root that is not poison. */
  public Term isLive() {
    return terms.not(result().poison());
  }

  /**
   * Returns the source's root, with no input undef. It counts as poison if the source is undefined.
   */
  public LaneTerms result() {
    FunctionSummary summary = encode(source);
    List<LaneTerms> lanes = summary.result().orElseThrow().first().lanes();
    LaneTerms root = lanes.get(lanes.size() - 1);
    return new LaneTerms(root.bits(), terms.or(summary.isUndefined(), root.poison()));
  }

  /** Returns the values that {@code model} gives, with no input undef. */
  public RuleWitness witness(Model model) {
    return witness(
        model, arguments.stream().map(a -> a.base().in(model)).toList(), List.of(), List.of());
  }

  RefinementQuery refinement() {
    return new RefinementQuery(terms, source, instance.target(), arguments, applies)
        .withPoisonInMemory(poison);
  }

  Found check(Solver solver) {
    if (applies.isZero()) {
      return new Found(new QueryResult.Proved("simplifier"), null);
    }
    Answer fault = solver.solve(terms, terms.and(applies, targetFault));
    if (fault instanceof Answer.Sat sat) {
      QueryResult broken = new QueryResult.Broken(Inputs.of(List.of()), sat.model(), sat.engine());
      return new Found(broken, witness(sat.model()));
    }
    QueryResult finding = refinement().check(solver);
    if (finding instanceof QueryResult.Broken broken) {
      Inputs inputs = broken.inputs();
      return new Found(
          finding, witness(broken.model(), inputs.arguments(), inputs.choices(), inputs.memory()));
    }
    return new Found(
        fault instanceof Answer.Unknown unknown
            ? new QueryResult.Unknown(unknown.reason())
            : finding,
        null);
  }

  private RuleWitness witness(
      Model model, List<Constant> given, List<BigInteger> choices, List<MemoryBlock> memory) {
    Map<String, Constant> values = new LinkedHashMap<>();
    for (Parameter input : instance.inputs()) {
      values.put("%" + input.name(), given.get(values.size()));
    }
    for (String name : rule.symbols()) {
      Term symbol = constants.symbol(name);
      values.put(name, Constant.of(instance.typing().type(name), model.value(symbol)));
    }
    Map<String, BigInteger> answers = new LinkedHashMap<>();
    constants.answers().forEach((question, answer) -> answers.put(question, model.value(answer)));
    return new RuleWitness(instance.typing(), values, answers, choices, memory);
  }

  private Term holds(ConstantTerms.Truth truth) {
    return terms.and(truth.holds(), terms.not(truth.fault()));
  }

  /**
   * An analysis speaks of every value that a register can have, whatever undef and freeze choose.
   * To assume it of just a few of them is sound, and a witness is tested against all.
   */
  private List<LaneTerms> values(String register) {
    int input = rule.inputs().indexOf(register);
    if (input >= 0) {
      return arguments.get(input).base().lanes();
    }
    FunctionSummary summary = encode(instance.valueOf(register));
    LaneTerms lane = summary.result().orElseThrow().first().lanes().get(0);
    Term excused = terms.or(lane.poison(), summary.isUndefined());
    Set<LaneTerms> values = new LinkedHashSet<>();
    for (long chosen : new long[] {0, 1, -1}) {
      Map<Term, Term> choices = new HashMap<>();
      for (Choice choice : summary.choices()) {
        if (choice.free()) {
          choices.put(choice.variable(), terms.constant(choice.variable().width(), chosen));
        }
      }
      values.add(
          new LaneTerms(
              terms.substitute(lane.bits(), choices), terms.substitute(excused, choices)));
    }
    return List.copyOf(values);
  }

  private FunctionSummary encode(IrFunction function) {
    List<SymbolicValue> symbolicValues =
        arguments.stream().<SymbolicValue>map(Argument::base).toList();
    Encoder encoder = new Encoder(terms, new CutPoints(function), new Environment(terms));
    encoder.run(encoder.enter(symbolicValues));
    return encoder.summary();
  }

  private static List<Expr> operands(List<RuleStatement> statements) {
    return statements.stream().flatMap(statement -> statement.operands().stream()).toList();
  }
}
