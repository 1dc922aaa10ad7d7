package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.EdgeValues;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.ir.internal.VolatileAccess;
import dev.soundcheck.verify.internal.claim.acceleration.Accelerator;
import dev.soundcheck.verify.internal.claim.value.scope.InputSpace;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.scope.Sites;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Random testing: looks for executions that break statements, by running the interpreter. */
public final class ViolationSearch {
  private final Monitor monitor;
  private final Scope scope;
  private final InputSpace options;
  private final EdgeValues values;
  private final SplittableRandom random;
  private final boolean readsArguments;
  private final List<GuidedMemory.Placement> placements;
  private final Supplier<Accelerator> accelerators;
  private int runs;
  private long longest;

  /** Prepares for statements that make sense in a function that is modelled for claims. */
  public ViolationSearch(Scope scope, List<Statement> statements, InputSpace options) {
    this(scope, statements, options, () -> Accelerator.NONE);
  }

  /** Prepares a search in which each run jumps as a new accelerator says. */
  public ViolationSearch(
      Scope scope,
      List<Statement> statements,
      InputSpace options,
      Supplier<Accelerator> accelerators) {
    this.accelerators = accelerators;
    this.monitor = new Monitor(scope, statements);
    this.scope = scope;
    this.placements = placements(scope.function());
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
    return run(
        new Lead(arguments, Map.of()),
        placements.get(runs % placements.size()),
        wanted,
        maxSteps,
        timeIsUp);
  }

  /**
   * Runs as {@code lead} suggests, with each way of placing its pointers until one breaks a
   * statement.
   */
  public MonitorResult follow(
      Lead lead, Set<Integer> wanted, long maxSteps, BooleanSupplier timeIsUp) {
    MonitorResult run = run(lead, placements.get(0), wanted, maxSteps, timeIsUp);
    for (int i = 1;
        i < placements.size() && run.breaches().isEmpty() && !timeIsUp.getAsBoolean();
        i++) {
      MonitorResult other = run(lead, placements.get(i), wanted, maxSteps, timeIsUp);
      run = other.breaches().isEmpty() && run.defined() ? run : other;
    }
    return run;
  }

  private MonitorResult run(
      Lead lead,
      GuidedMemory.Placement placement,
      Set<Integer> wanted,
      long maxSteps,
      BooleanSupplier timeIsUp) {
    SplittableRandom own = random.split();
    GuidedMemory memory = new GuidedMemory(scope, placement, lead.arguments(), own);
    GuidedOracle oracle = new GuidedOracle(scope, values, own, lead.answers(), memory);
    MonitorResult run =
        new MonitoredRun(monitor, memory.arguments(), oracle, wanted, accelerators.get())
            .run(maxSteps, timeIsUp);
    runs++;
    longest = Math.max(longest, run.steps());
    return memory.blocks().isEmpty() || run.breaches().isEmpty()
        ? run
        : repeated(run, memory.decided());
  }

  /** Keeps the violations that happen again when all of memory is given at the start. */
  private MonitorResult repeated(MonitorResult run, List<MemoryBlock> memory) {
    Map<Integer, Violation> breaches = new TreeMap<>();
    Set<Integer> unfinished = new TreeSet<>(run.unfinished());
    run.breaches()
        .forEach(
            (index, found) ->
                Monitor.replay(
                        scope,
                        monitor.statements().get(index),
                        found.inputs().withMemory(memory),
                        found.lastStep(),
                        accelerators.get())
                    .ifPresentOrElse(
                        again -> breaches.put(index, again), () -> unfinished.add(index)));
    return new MonitorResult(
        breaches, unfinished, run.complete(), run.defined(), run.cut(), run.steps());
  }

  private static List<GuidedMemory.Placement> placements(IrFunction function) {
    List<GuidedMemory.Placement> placements =
        new ArrayList<>(List.of(GuidedMemory.Placement.APART));
    if (Pointers.occurIn(function)) {
      placements.add(GuidedMemory.Placement.AS_GIVEN);
    }
    // The interpreter lets a volatile load yield other than what memory holds only outside the
    // blocks.
    if (UnlistedMemory.suits(function)
        && function.instructions().stream()
            .anyMatch(each -> each.opcode() == Opcode.LOAD && VolatileAccess.is(each))) {
      placements.add(GuidedMemory.Placement.UNLISTED);
    }
    return placements;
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
