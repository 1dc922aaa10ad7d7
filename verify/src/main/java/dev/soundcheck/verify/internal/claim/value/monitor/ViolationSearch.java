package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.EdgeValues;
import dev.soundcheck.verify.internal.claim.value.scope.InputSpace;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.scope.Sites;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Random testing: looks for executions that break statements, by running the interpreter. */
public final class ViolationSearch {
  private final Monitor monitor;
  private final Scope scope;
  private final InputSpace options;
  private final EdgeValues values;
  private final SplittableRandom random;
  private final boolean readsArguments;
  private int runs;
  private long longest;

  /** Prepares for statements that make sense in a function that is modelled for claims. */
  public ViolationSearch(Scope scope, List<Statement> statements, InputSpace options) {
    this.monitor = new Monitor(scope, statements);
    this.scope = scope;
    this.options = options;
    Stream<BigInteger> bounds =
        statements.stream()
            .flatMap(
                s ->
                    s instanceof Statement.InRange in
                        ? Stream.of(in.range().lower(), in.range().upper())
                        : Stream.empty());
    this.values =
        new EdgeValues(Stream.concat(EdgeValues.constantsOf(scope.function()), bounds).toList());
    this.random = new SplittableRandom(options.seed());
    this.readsArguments = readsArguments(scope, statements);
  }

  /**
   * Returns whether {@code run} is the only possible execution, so that the statements which it did
   * not break hold.
   */
  public boolean isExhaustive(MonitorResult run) {
    return run.complete() && !readsArguments;
  }

  /** Returns whether the arguments can make any difference. */
  public boolean readsArguments() {
    return readsArguments;
  }

  /** Runs once on random inputs, monitoring the statements with the indices {@code wanted}. */
  public MonitorResult guess(Set<Integer> wanted, long maxSteps, BooleanSupplier timeIsUp) {
    List<Constant> arguments = scope.function().parameters().stream().map(this::argument).toList();
    return follow(new Lead(arguments, Map.of()), wanted, maxSteps, timeIsUp);
  }

  /** Runs once as {@code lead} suggests. */
  public MonitorResult follow(
      Lead lead, Set<Integer> wanted, long maxSteps, BooleanSupplier timeIsUp) {
    GuidedOracle oracle = new GuidedOracle(scope, values, random.split(), lead.answers());
    MonitorResult run =
        new MonitoredRun(monitor, lead.arguments(), oracle, wanted).run(maxSteps, timeIsUp);
    runs++;
    longest = Math.max(longest, run.steps());
    return run;
  }

  /** Says how much has been tried. */
  public String coverage() {
    return String.format(Locale.ROOT, "%,d runs of up to %,d instructions", runs, longest);
  }

  private Constant argument(Parameter parameter) {
    Type type = parameter.type();
    if (!type.isModelled()) {
      return Constant.VOID;
    }
    // The first runs avoid undef and poison, as a witness without them is more convincing.
    int kind = parameter.attributes().noundef() || runs < 6 ? -1 : random.nextInt(8);
    if (kind == 0 && options.undefInputs()) {
      return Constant.undef(type);
    }
    return kind == 1 && options.poisonInputs() && random.nextBoolean()
        ? Constant.poison(type)
        : GuidedOracle.draw(values, random, type, List.of(parameter.attributes()));
  }

  private static boolean readsArguments(Scope scope, List<Statement> statements) {
    Set<String> read = new HashSet<>();
    for (Instruction instruction : scope.function().instructions()) {
      for (Operand operand : instruction.operands()) {
        if (operand instanceof Register register) {
          read.add(register.name());
        }
      }
    }
    statements.forEach(statement -> read.addAll(Sites.registers(statement)));
    // A parameter's attributes alone can make some executions undefined and not others.
    return scope.function().parameters().stream()
        .anyMatch(
            parameter ->
                parameter.type().isModelled()
                    && (read.contains(parameter.name())
                        || parameter.attributes().excludesValues()));
  }
}
