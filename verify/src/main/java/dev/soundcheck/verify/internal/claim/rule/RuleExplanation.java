package dev.soundcheck.verify.internal.claim.rule;

import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.interpret.internal.BlockNames;
import dev.soundcheck.interpret.internal.MemoryPicture;
import dev.soundcheck.interpret.internal.MemoryText;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.ValueText;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.FloatConstants;
import dev.soundcheck.rule.internal.Instance;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.verify.internal.claim.refinement.witness.ConcreteRun;
import dev.soundcheck.verify.internal.claim.refinement.witness.PairExplanation;
import dev.soundcheck.verify.internal.claim.refinement.witness.WitnessChecker;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Shows a witness in the rule's own words. */
public final class RuleExplanation {
  private static final String GAP = "   ";

  private record Row(String heading, String code, String value) {}

  /** A statement, and what it gave. The value is empty if it gave nothing, or was not reached. */
  public record Step(RuleStatement statement, String value) {}

  private RuleExplanation() {}

  /** Returns the inputs, the constants and the answers of the analyses, as text. */
  public static Map<String, String> inputs(RuleWitness witness) {
    Map<String, String> inputs = new LinkedHashMap<>();
    witness.values().forEach((name, value) -> inputs.put(name, value.toString()));
    witness.answers().forEach((question, answer) -> inputs.put(question, answer.toString()));
    return inputs;
  }

  /** As {@link #inputs(RuleWitness)}, with pointers by their blocks, and then the blocks. */
  static Map<String, String> inputs(Rule rule, RuleWitness witness) {
    Map<String, String> inputs = inputs(witness);
    if (rule.hasMemory()) {
      RuleWitnessChecker replay = new RuleWitnessChecker(rule, witness);
      BlockNames names = new BlockNames(replay.instance().source(), witness.memory());
      witness
          .values()
          .forEach(
              (name, value) -> inputs.put(name, MemoryText.respell(value.toString(), names::of)));
      inputs.putAll(picture(replay).named());
    }
    return inputs;
  }

  private static MemoryPicture picture(RuleWitnessChecker replay) {
    return MemoryPicture.of(
        List.of(replay.instance().source(), replay.instance().target()), replay.inputs());
  }

  /** Returns lines that show the inputs, and then each side with its values. */
  public static List<String> lines(Rule rule, RuleWitness witness) {
    RuleWitnessChecker replay = new RuleWitnessChecker(rule, witness);
    Instance instance = replay.instance();
    List<String> given = new ArrayList<>();
    BlockNames names = new BlockNames(instance.source(), witness.memory());
    witness.values().forEach((name, value) -> given.add(name + " = " + names.of(value)));
    List<String> lines = new ArrayList<>();
    add(lines, "inputs", given);
    add(lines, "analyses", answers(rule, witness));
    add(lines, "where", constants(replay));
    boolean drawsMemory = rule.hasMemory() && replay.targetFault().isEmpty();
    if (drawsMemory) {
      lines.addAll(picture(replay).lines("memory   "));
    }
    List<Row> rows = side("source", false, replay);
    if (replay.targetFault().isEmpty()) {
      rows.addAll(side("target", true, replay));
    } else {
      instance.rule().target().forEach(s -> rows.add(new Row("target", s.toString(), "")));
    }
    int column = rows.stream().mapToInt(row -> row.code().length()).max().orElse(0);
    String last = "";
    for (Row row : rows) {
      String code = row.code() + " ".repeat(column - row.code().length());
      add(lines, row.heading().equals(last) ? "" : row.heading(), List.of(code, row.value()));
      last = row.heading();
    }
    if (drawsMemory) {
      PairExplanation.difference(instance.source(), instance.target(), replay.inputs(), 0)
          .map(found -> found.bytes().lines(found.block(), found.offset()))
          .ifPresent(bytes -> lines.addAll(MemoryPicture.titled("differs  ", bytes)));
    }
    return lines;
  }

  private static List<String> answers(Rule rule, RuleWitness witness) {
    Set<String> tests =
        rule.precondition().atoms().map(Object::toString).collect(Collectors.toSet());
    List<String> answers = new ArrayList<>();
    witness
        .answers()
        .forEach(
            (question, answer) ->
                answers.add(
                    question
                        + " = "
                        + (tests.contains(question)
                            ? String.valueOf(answer.signum() != 0)
                            : answer)));
    return answers;
  }

  private static List<String> constants(RuleWitnessChecker replay) {
    Instance instance = replay.instance();
    Set<String> shown = new LinkedHashSet<>();
    for (int i = 0; i < instance.constants().size(); i++) {
      Expr expr = instance.constants().get(i);
      Constant value = replay.inputs().arguments().get(instance.inputs().size() + i);
      if (expr instanceof Expr.Call call && !call.asksAnalysis()) {
        shown.add(expr + (value.hasPoison() ? " divides by zero" : " = " + ValueText.of(value)));
      }
    }
    for (Expr expr : instance.rule().expressions().toList()) {
      Type type = instance.typing().type(expr);
      if (type instanceof Type.Floating format) {
        if (expr.isLiteral() && !FloatConstants.isExact(expr, format)) {
          shown.add(
              expr
                  + " rounds to "
                  + FloatConstants.nearest(expr, format).exact().stripTrailingZeros()
                  + " in "
                  + type);
        }
      } else if (expr instanceof Expr.Literal literal && literal.bits() > type.width()) {
        shown.add(
            literal
                + " does not fit "
                + type
                + ", and wraps to "
                + Constant.of(type, literal.value()));
      }
    }
    return List.copyOf(shown);
  }

  private static List<Row> side(String heading, boolean isTarget, RuleWitnessChecker replay) {
    return steps(isTarget, replay).stream()
        .map(step -> new Row(heading, step.statement().toString(), step.value()))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** Returns one side's statements with their values; none for a target that cannot be built. */
  public static List<Step> steps(Rule rule, RuleWitness witness, boolean isTarget) {
    RuleWitnessChecker replay = new RuleWitnessChecker(rule, witness);
    return isTarget && replay.targetFault().isPresent() ? List.of() : steps(isTarget, replay);
  }

  private static List<Step> steps(boolean isTarget, RuleWitnessChecker replay) {
    Instance instance = replay.instance();
    // A block is named as it is made, so the values are spelt in a second run.
    WitnessChecker checker = new WitnessChecker(instance.source(), instance.target());
    ConcreteRun run =
        checker.trace(isTarget, replay.inputs(), Tracer.NONE, WitnessChecker.MOST_STEPS);
    IdentityHashMap<Instruction, List<String>> seen = new IdentityHashMap<>();
    Tracer tracer =
        (instruction, value, note) ->
            seen.computeIfAbsent(instruction, unused -> new ArrayList<>())
                .add(
                    (instruction.hasResult() ? run.names().of(value) : "")
                        + (note.isEmpty() ? "" : ": " + note));
    Outcome outcome =
        checker.trace(isTarget, replay.inputs(), tracer, WitnessChecker.MOST_STEPS).outcome();
    if (outcome instanceof Outcome.Undefined undefined) {
      seen.put(undefined.instruction(), List.of("undefined behaviour: " + undefined.reason()));
    }
    List<Step> steps = new ArrayList<>();
    for (Instruction instruction :
        (isTarget ? instance.target() : instance.source()).instructions()) {
      Optional<RuleStatement> statement = instance.origin(instruction);
      if (statement.isPresent()) {
        List<String> values = seen.getOrDefault(instruction, List.of());
        String text = values.stream().distinct().limit(4).collect(Collectors.joining(", then "));
        steps.add(new Step(statement.get(), text));
      }
    }
    return steps;
  }

  private static void add(List<String> lines, String heading, List<String> parts) {
    if (!parts.isEmpty()) {
      lines.add(
          (heading + " ".repeat(9 - heading.length()) + String.join(GAP, parts)).stripTrailing());
    }
  }
}
