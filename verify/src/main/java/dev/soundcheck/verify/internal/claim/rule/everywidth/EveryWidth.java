package dev.soundcheck.verify.internal.claim.rule.everywidth;

import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.ONES;
import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.ZERO;
import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.not;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Operation;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * States that a rule fails at some typing, as a goal for the automaton.
 *
 * <p>An input is poison, or a set of values from which each use draws afresh. A failure is one
 * <em>observation</em> of the target, either a compared register or a division, with some draws. So
 * each observation is expanded to a tree, whose kth use of an input reads that input's kth draw.
 * The draws are arbitrary, and different observations may share them, as only one has to fail.
 *
 * <p>In a failure, <em>no</em> execution of the source is undefined or yields what the target does.
 * The goal asks that of only a few executions: those in which all uses of an input read the same
 * one of the target's draws. They are possible executions, so the goal is weaker than failure, and
 * is true wherever the rule fails. What an analysis says holds of each execution too.
 */
public final class EveryWidth {
  /** The name of the engine in results. */
  public static final String ENGINE = "automaton";

  private static final long BUDGET = 1_500_000;
  private static final int MOST_PREDICATE_CHOICES = 100;
  private static final int MOST_EXECUTIONS = 16;
  private static final int MOST_TREE_NODES = 400;

  private final StreamAutomaton streams;
  private final Rule rule;
  private final Options options;
  private final Widths widths;
  private final Words words;
  private final WordConstants constants;
  private final WordInstructions instructions;

  private EveryWidth(
      StreamAutomaton streams, Rule rule, Options options, Map<String, String> predicates) {
    this.streams = streams;
    this.rule = rule;
    this.options = options;
    StreamRing ring = new StreamRing(streams);
    widths = new Widths(streams, ring, rule.types());
    words = new Words(streams, ring, widths);
    constants = new WordConstants(streams, ring, words, widths);
    instructions = new WordInstructions(streams, words, widths, predicates);
  }

  /**
   * Searches for a failure of {@code rule} at any typing, whatever the widths in {@code options}.
   * Only {@link StreamAutomaton.Unreachable} decides anything: the rule is then right.
   */
  public static StreamAutomaton.Outcome search(Rule rule, Options options, Deadline deadline) {
    Optional<List<Map<String, String>>> choices =
        rule.types().predicateChoices(MOST_PREDICATE_CHOICES);
    if (rule.types().hasFloats() || choices.isEmpty() || rule.source().size() > MOST_TREE_NODES) {
      return new StreamAutomaton.GaveUp();
    }
    try {
      for (Map<String, String> predicates : choices.get()) {
        StreamAutomaton.Outcome outcome =
            StreamAutomaton.search(
                streams -> new EveryWidth(streams, rule, options, predicates).fails(),
                BUDGET,
                deadline);
        if (!(outcome instanceof StreamAutomaton.Unreachable)) {
          return outcome;
        }
      }
      return new StreamAutomaton.Unreachable();
    } catch (OutsideFragment e) {
      return new StreamAutomaton.GaveUp();
    }
  }

  private int fails() {
    // A constant that divides by zero breaks the compiler, whatever the source does.
    int faults = ZERO;
    Map<RuleStatement, Observation> observations = new LinkedHashMap<>();
    Map<String, Integer> draws = new LinkedHashMap<>();
    for (RuleStatement statement : rule.target()) {
      for (Expr operand : statement.operands()) {
        faults = streams.or(faults, constants.faults(operand));
      }
      if (rule.compared().contains(statement.name()) || WordInstructions.isDivision(statement)) {
        Observation observation = new Observation(statement);
        observation.uses.forEach((input, uses) -> draws.merge(input, uses, Math::max));
        observations.put(statement, observation);
      }
    }
    List<Execution> executions = executions(draws);
    int differs = ZERO;
    for (Map.Entry<RuleStatement, Observation> entry : observations.entrySet()) {
      differs = streams.or(differs, entry.getValue().undefined);
      if (rule.compared().contains(entry.getKey().name())) {
        differs =
            streams.or(differs, matchesNone(entry.getKey(), entry.getValue().result, executions));
      }
    }
    int applies = constants.holds(rule.precondition());
    for (Execution execution : executions) {
      differs = streams.and(differs, not(execution.undefined));
      // An analysis promises nothing of an execution that is undefined.
      applies =
          streams.and(
              applies, streams.or(execution.undefined, constants.facts(rule, execution::value)));
    }
    return streams.and(streams.and(applies, streams.or(faults, differs)), widths.constraints());
  }

  /** Returns that {@code theirs} refines the register's value in none of the executions. */
  private int matchesNone(RuleStatement statement, Word theirs, List<Execution> executions) {
    int none = ONES;
    for (Execution execution : executions) {
      Word ours = execution.value(new Expr.Value(statement.name()));
      int equal =
          streams.and(
              words.isEqual(widths.of(statement), ours.bits(), theirs.bits()),
              streams.same(ours.overflow(), theirs.overflow()));
      none =
          streams.and(
              none, not(streams.or(ours.poison(), streams.and(not(theirs.poison()), equal))));
    }
    return none;
  }

  /** Returns an execution of the source for each way to pick one draw of each input. */
  private List<Execution> executions(Map<String, Integer> draws) {
    List<Map<String, Integer>> picks = List.of(Map.of());
    for (Map.Entry<String, Integer> input : draws.entrySet()) {
      List<Map<String, Integer>> more = new ArrayList<>();
      for (Map<String, Integer> earlier : picks) {
        for (int draw = 0; draw < input.getValue() && more.size() < MOST_EXECUTIONS; draw++) {
          more.add(new HashMap<>(earlier));
          more.get(more.size() - 1).put(input.getKey(), draw);
        }
      }
      picks = more;
    }
    return picks.stream().map(Execution::new).toList();
  }

  private Word input(Expr.Value input, int draw) {
    return new Word(
        words.arbitrary(widths.of(input), "input", input.name(), draw),
        options.poisonInputs() ? streams.parameter("poison", input.name()) : ZERO);
  }

  private Word constant(Expr expr) {
    return expr instanceof Expr.Poison
        ? new Word(ZERO, ONES)
        : new Word(constants.value(expr), ZERO);
  }

  private static boolean isFreeze(RuleStatement statement) {
    return statement.operation() instanceof Operation.Apply apply
        && apply.opcode() == Opcode.FREEZE;
  }

  /** One execution of the source, in which the literal {@code undef} is zero. */
  private final class Execution {
    private final Map<String, Integer> draws;
    private final Map<String, Word> registers = new HashMap<>();
    private int undefined = ZERO;

    Execution(Map<String, Integer> draws) {
      this.draws = draws;
      for (RuleStatement statement : rule.source()) {
        // A freeze chooses before the target draws, so it must not be given the target's draw.
        if (isFreeze(statement)) {
          throw new OutsideFragment();
        }
        List<Word> operands = statement.operands().stream().map(this::value).toList();
        undefined = streams.or(undefined, instructions.isUndefined(statement, operands));
        registers.put(statement.name(), instructions.result(statement, operands));
      }
    }

    Word value(Expr expr) {
      if (expr instanceof Expr.Value value) {
        Word known = registers.get(value.name());
        return known != null ? known : input(value, draws.getOrDefault(value.name(), 0));
      }
      return expr instanceof Expr.Undef ? new Word(ZERO, ZERO) : constant(expr);
    }
  }

  /** One use of a register of the target. Every use of undef below it has a draw of its own. */
  private final class Observation {
    private final Map<String, Integer> uses = new LinkedHashMap<>();
    private final Map<String, Word> frozen = new HashMap<>();
    private final Word result;
    private int undefined = ZERO;
    private int choices;
    private int nodes;

    Observation(RuleStatement statement) {
      result = evaluate(statement, rule.target().indexOf(statement));
    }

    /**
     * @param visible how many of the target's statements the operands can name; none in the source
     */
    private Word evaluate(RuleStatement statement, int visible) {
      if (++nodes > MOST_TREE_NODES) {
        throw new OutsideFragment();
      }
      if (isFreeze(statement) && frozen.containsKey(statement.name())) {
        return Objects.requireNonNull(frozen.get(statement.name()));
      }
      List<Word> operands =
          statement.operands().stream().map(expr -> value(expr, visible)).toList();
      if (isFreeze(statement)) {
        Word operand = operands.get(0);
        Word chosen =
            new Word(
                streams.ite(operand.poison(), choice(widths.of(statement)), operand.bits()), ZERO);
        frozen.put(statement.name(), chosen);
        return chosen;
      }
      undefined = streams.or(undefined, instructions.isUndefined(statement, operands));
      return instructions.result(statement, operands);
    }

    private Word value(Expr expr, int visible) {
      if (!(expr instanceof Expr.Value value)) {
        return expr instanceof Expr.Undef
            ? new Word(choice(widths.of(expr)), ZERO)
            : constant(expr);
      }
      for (int i = visible - 1; i >= 0; i--) {
        if (rule.target().get(i).name().equals(value.name())) {
          return evaluate(rule.target().get(i), i);
        }
      }
      Optional<RuleStatement> definition = rule.definition(value.name());
      if (definition.isPresent()) {
        return evaluate(definition.get(), 0);
      }
      return input(
          value, options.undefInputs() ? uses.merge(value.name(), 1, Integer::sum) - 1 : 0);
    }

    private int choice(Width width) {
      return words.arbitrary(width, "choice", choices++);
    }
  }
}
