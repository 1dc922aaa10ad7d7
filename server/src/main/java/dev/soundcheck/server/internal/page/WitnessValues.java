package dev.soundcheck.server.internal.page;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.internal.BlockNames;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.internal.claim.acceleration.Jump;
import dev.soundcheck.verify.internal.claim.refinement.witness.ConcreteRun;
import dev.soundcheck.verify.internal.claim.refinement.witness.WitnessChecker;
import dev.soundcheck.verify.internal.claim.rule.RuleExplanation;
import dev.soundcheck.verify.internal.claim.rule.RuleRefutation;
import dev.soundcheck.verify.internal.claim.value.ValueWitness;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Runs a witness again, to put its values beside the lines of the user's text. */
final class WitnessValues {
  /** An execution that never ends is followed for this many steps. */
  private static final long LEAST_STEPS = 10_000;

  private WitnessValues() {}

  /**
   * Returns the values for a refutation of the pair, rule or claim that starts at {@code line}. A
   * witness that jumps over iterations has none, since a plain run would not get to its failure.
   */
  static List<Row> of(Refutation refutation, RuleIndex rules, int line) {
    List<Row> rows = new ArrayList<>();
    if (refutation instanceof Mismatch mismatch && Jump.of(mismatch).isEmpty()) {
      rows.addAll(compare(side(mismatch, false), side(mismatch, true)));
    } else if (refutation instanceof RuleRefutation rule) {
      RuleLines lines = rules.at(line).orElseThrow();
      rows.addAll(compare(side(rule, lines, false), side(rule, lines, true)));
    } else if (refutation instanceof ValueWitness witness) {
      rows.addAll(witness.jumps().isEmpty() ? run(witness) : List.of());
      witness.reproduce().ifPresent(what -> rows.add(new Row(line, "", what).asFirst()));
    }
    rows.removeIf(row -> row.line() == 0); // The prover made that instruction.
    return rows;
  }

  private static List<Row> side(Mismatch mismatch, boolean isTarget) {
    Refinement pair = mismatch.claim();
    LineTracer tracer = new LineTracer(isTarget ? pair.target() : pair.source());
    ConcreteRun run =
        new WitnessChecker(pair.source(), pair.target())
            .trace(isTarget, mismatch.witness(), tracer, Math.max(mismatch.steps(), LEAST_STEPS));
    return tracer.rows(run.outcome(), run.names());
  }

  private static List<Row> side(RuleRefutation refutation, RuleLines where, boolean isTarget) {
    Rule rule = refutation.claim().rule();
    IdentityHashMap<RuleStatement, Integer> lines = where.of(rule, isTarget);
    List<Row> rows = new ArrayList<>();
    for (RuleExplanation.Step step : RuleExplanation.steps(rule, refutation.witness(), isTarget)) {
      Integer line = lines.get(step.statement());
      if (line != null && !step.value().isEmpty()) {
        rows.add(new Row(line, step.statement().name(), step.value()));
      }
    }
    return rows;
  }

  private static List<Row> run(ValueWitness witness) {
    IrFunction function = witness.claim().function();
    Inputs inputs = witness.execution();
    LineTracer tracer = new LineTracer(function);
    Interpreter interpreter =
        new Interpreter(function, inputs.arguments(), inputs.oracle(), tracer);
    BlockNames names = BlockNames.of(function, interpreter);
    for (long step = 0;
        step < witness.maxSteps()
            && interpreter.outcome().isEmpty()
            && !Thread.currentThread().isInterrupted();
        step++) {
      Instruction instruction = interpreter.next();
      interpreter.step();
      names.ran(instruction, interpreter);
    }
    return tracer.rows(interpreter.run(0).outcome(), names);
  }

  /**
   * Returns both sides' rows, with one of the target's marked. If the target ends in poison or
   * undefined behaviour, that is the first such row that the source does not share. Otherwise it is
   * the first whose namesake in the source has another value, or else the last.
   */
  private static List<Row> compare(List<Row> source, List<Row> target) {
    List<Row> rows = new ArrayList<>(source);
    if (target.isEmpty()) {
      return rows;
    }
    Map<String, String> ours = new HashMap<>();
    source.forEach(row -> ours.put(row.name(), row.text()));
    ours.remove("");
    Row end = target.get(target.size() - 1);
    Predicate<Row> suspect =
        end.isPoisonOrUndefined() ? Row::isPoisonOrUndefined : row -> ours.containsKey(row.name());
    Row first =
        target.stream()
            .filter(suspect.and(row -> !row.text().equals(ours.get(row.name()))))
            .findFirst()
            .orElse(end);
    target.forEach(row -> rows.add(row.equals(first) ? row.asFirst() : row));
    return rows;
  }
}
