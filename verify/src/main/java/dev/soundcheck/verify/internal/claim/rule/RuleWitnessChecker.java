package dev.soundcheck.verify.internal.claim.rule;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.RewriteFlags;
import dev.soundcheck.rule.internal.Analyses;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.ConstantEvaluator;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.FloatConstants;
import dev.soundcheck.rule.internal.Instance;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.verify.internal.claim.refinement.witness.ChoiceEnumerator;
import dev.soundcheck.verify.internal.claim.refinement.witness.WitnessChecker;
import dev.soundcheck.verify.internal.engine.Solver;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Checks a witness with the reference interpreter and {@link ConstantEvaluator}, independently of
 * the encoder.
 */
public final class RuleWitnessChecker {
  private static final int MOST_EXECUTIONS = 4096;
  private static final int MOST_STEPS = 100_000;

  private final Rule rule;
  private final RuleWitness witness;
  private final Instance instance;
  private final ConstantEvaluator evaluator;
  private final Inputs inputs;

  /**
   * How a rule fails.
   *
   * @param choices how it was shown that no choice of the source helps; empty if it has none
   */
  public record Failure(String reason, String choices) {}

  /**
   * Prepares to apply {@code rule}. The witness must have a value of the right type for each name.
   */
  public RuleWitnessChecker(Rule rule, RuleWitness witness) {
    this.rule = rule;
    this.witness = witness;
    this.instance = new Instance(rule, witness.typing());
    this.evaluator = evaluator(witness);
    List<Constant> arguments = new ArrayList<>();
    instance.inputs().forEach(input -> arguments.add(witness.values().get("%" + input.name())));
    for (Expr expr : instance.constants()) {
      Type type = witness.typing().type(expr);
      arguments.add(
          evaluator.value(expr).map(v -> Constant.of(type, v)).orElse(Constant.poison(type)));
    }
    this.inputs = Inputs.of(arguments).withChoices(witness.choices()).withMemory(witness.memory());
  }

  /** Returns an evaluator that has the constants and the answers of {@code witness}. */
  public static ConstantEvaluator evaluator(RuleWitness witness) {
    Map<String, BigInteger> symbols = new HashMap<>();
    for (Map.Entry<String, Constant> value : witness.values().entrySet()) {
      if (value.getValue().lanes().get(0) instanceof Lane.Bits bits) {
        symbols.put(value.getKey(), bits.unsigned());
      }
    }
    Analyses analyses =
        new Analyses() {
          @Override
          public boolean holds(Precondition.Test test, ConstantEvaluator unused) {
            return BigInteger.ONE.equals(witness.answers().get(test.toString()));
          }

          @Override
          public BigInteger answer(Expr.Call call) {
            BigInteger nothing = BigInteger.valueOf(call.function() == Builtin.SIGN_BITS ? 1 : 0);
            return witness.answers().getOrDefault(call.toString(), nothing);
          }
        };
    return new ConstantEvaluator(witness.typing(), symbols, analyses);
  }

  public Instance instance() {
    return instance;
  }

  /** Returns the arguments of the instance's functions, and the target's choices. */
  public Inputs inputs() {
    return inputs;
  }

  /** Returns a constant expression of the target that divides by zero, if there is one. */
  public Optional<Expr> targetFault() {
    return fault(rule.target());
  }

  /**
   * Returns how the rule fails, if the failure is confirmed.
   *
   * @param solver is asked for only if the source has too many choices to try them all
   */
  public Optional<Failure> failure(Supplier<Solver> solver) {
    if (fault(rule.source()).isPresent()
        || !evaluator.holds(rule.precondition())
        || !hasSoundAnswers()) {
      return Optional.empty();
    }
    if (isRoundingLicensed()) {
      return Optional.empty();
    }
    Optional<Expr> fault = targetFault();
    if (fault.isPresent()) {
      return Optional.of(
          new Failure("the target's constant " + fault.get() + " divides by zero", ""));
    }
    return new WitnessChecker(instance.source(), instance.target())
        .confirm(inputs, WitnessChecker.MOST_STEPS, solver)
        .map(found -> new Failure(found.difference().reason() + register(found), found.choices()));
  }

  /**
   * Returns up to {@code most} copies of the witness, one for each sequence of the target's
   * nondeterministic choices.
   */
  public List<RuleWitness> underOtherChoices(int most) {
    List<RuleWitness> witnesses = new ArrayList<>();
    ChoiceEnumerator choices = new ChoiceEnumerator(inputs.oracle());
    do {
      new Interpreter(instance.target(), inputs.arguments(), choices, Tracer.NONE)
          .observingTwice(true)
          .run(MOST_STEPS);
      witnesses.add(
          new RuleWitness(
              witness.typing(),
              witness.values(),
              witness.answers(),
              choices.chosen(),
              witness.memory()));
    } while (witnesses.size() < most && choices.advance(inputs.oracle()));
    return witnesses;
  }

  /**
   * Returns whether a rewrite flag might excuse a difference that comes from rounding a constant
   * expression, of which the two functions see only the result.
   */
  private boolean isRoundingLicensed() {
    return RewriteFlags.occurIn(instance.source())
        && rule.expressions()
            .anyMatch(
                expr ->
                    expr instanceof Expr.Call call
                        && FloatConstants.rounds(witness.typing(), call)
                        && !FloatConstants.isExact(call, evaluator));
  }

  /** Names the register that differs, if that is not the root. */
  private String register(WitnessChecker.Confirmation confirmation) {
    if (!(confirmation.source().outcome() instanceof Outcome.Returned ours
        && confirmation.target().outcome() instanceof Outcome.Returned theirs)) {
      return "";
    }
    int lane = 0;
    for (String name : rule.compared()) {
      for (int end = lane + (rule.definition(name).orElseThrow().isPair() ? 2 : 1);
          lane < end;
          lane++) {
        Lane before = ours.value().value().lanes().get(lane);
        if (!before.equals(Lane.POISON)
            && !before.equals(theirs.value().value().lanes().get(lane))) {
          return name.equals(rule.root()) ? "" : ", in %" + name;
        }
      }
    }
    return "";
  }

  private Optional<Expr> fault(List<RuleStatement> statements) {
    return statements.stream()
        .flatMap(statement -> statement.operands().stream())
        .filter(expr -> expr.isConstant() && evaluator.value(expr).isEmpty())
        .findFirst();
  }

  /** Returns whether sound analyses can give the witness's answers. */
  private boolean hasSoundAnswers() {
    for (Expr expr : rule.expressions().toList()) {
      BigInteger answer = witness.answers().get(expr.toString());
      if (answer != null && expr instanceof Expr.Call call && !allows(call, answer)) {
        return false;
      }
    }
    return rule.precondition()
        .atoms()
        .allMatch(
            atom ->
                !(atom instanceof Precondition.Test test)
                    || test.predicate().isSyntactic()
                    || !test.asksAnalysis()
                    || !BigInteger.ONE.equals(witness.answers().get(test.toString()))
                    || holds(test));
  }

  private boolean allows(Expr.Call call, BigInteger answer) {
    Expr subject = call.arguments().get(0);
    int width = witness.typing().width(subject);
    // Zero has the most sign bits, so it bounds the answer even for a poison subject.
    if (answer.bitLength() > width
        || (call.function() == Builtin.SIGN_BITS
            && !ConstantEvaluator.allows(call.function(), width, BigInteger.ZERO, answer))) {
      return false;
    }
    return values(subject)
        .filter(
            all ->
                all.stream()
                    .allMatch(v -> ConstantEvaluator.allows(call.function(), width, v, answer)))
        .isPresent();
  }

  private boolean holds(Precondition.Test test) {
    List<Expr> arguments = test.arguments();
    Type type = witness.typing().type(arguments.get(0));
    Optional<Set<BigInteger>> first = values(arguments.get(0));
    Optional<Set<BigInteger>> last = values(arguments.get(arguments.size() - 1));
    if (first.isEmpty() || last.isEmpty()) {
      return false;
    }
    for (BigInteger a : first.get()) {
      for (BigInteger b : arguments.size() == 1 ? Set.of(a) : last.get()) {
        if (!ConstantEvaluator.holds(test.predicate(), type, List.of(a, b))) {
          return false;
        }
      }
    }
    return true;
  }

  /** Returns every value but poison that an expression can have, unless they are too many. */
  private Optional<Set<BigInteger>> values(Expr expr) {
    Set<BigInteger> values = new HashSet<>();
    if (!(expr instanceof Expr.Value value)) {
      evaluator.value(expr).ifPresent(values::add);
      return Optional.of(values);
    }
    IrFunction function = instance.valueOf(value.name());
    ChoiceEnumerator choices = new ChoiceEnumerator(inputs.oracle());
    for (int run = 0; run < MOST_EXECUTIONS; run++) {
      Outcome outcome =
          new Interpreter(function, inputs.arguments(), choices, Tracer.NONE)
              .run(MOST_STEPS)
              .outcome();
      if (outcome instanceof Outcome.Unfinished) {
        break;
      }
      if (outcome instanceof Outcome.Returned returned
          && returned.value().value().lanes().get(0) instanceof Lane.Bits bits) {
        values.add(bits.unsigned());
      }
      if (!choices.advance(inputs.oracle())) {
        return Optional.of(values);
      }
    }
    return Optional.empty();
  }
}
