package dev.soundcheck.verify.internal.claim.value;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.internal.BlockNames;
import dev.soundcheck.interpret.internal.MemoryPicture;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.softfloat.internal.SoftFloat;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.SoundcheckFault;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.acceleration.Accelerator;
import dev.soundcheck.verify.internal.claim.acceleration.Jump;
import dev.soundcheck.verify.internal.claim.value.monitor.Lead;
import dev.soundcheck.verify.internal.claim.value.monitor.Monitor;
import dev.soundcheck.verify.internal.claim.value.monitor.MonitorResult;
import dev.soundcheck.verify.internal.claim.value.monitor.Violation;
import dev.soundcheck.verify.internal.claim.value.monitor.ViolationSearch;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.engine.Solver;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A claim, and the inputs of an execution that breaks it. */
public final class ValueWitness implements Refutation {
  private static final int GUESSES = 12;
  private static final Duration SOLVER_TIME = Duration.ofSeconds(30);

  private final ValueClaim claim;
  private final Inputs execution;
  private final long maxSteps;
  private final List<Jump> jumps;

  /** The replay of a witness with jumps, which is kept since it needs a solver. */
  private volatile @Nullable Violation proved;

  /**
   * Makes a witness, which is not run yet.
   *
   * @param claim one with no {@link ValueClaim#problem()}, about a function that is modelled
   * @param execution what decides the execution. An unused float argument may be {@link
   *     Constant#VOID}.
   * @param maxSteps within how many instructions it comes to an end
   */
  public ValueWitness(ValueClaim claim, Inputs execution, long maxSteps) {
    this(claim, execution, maxSteps, List.of());
  }

  /** Makes a witness that skips some iterations, which {@code maxSteps} does not count. */
  public ValueWitness(ValueClaim claim, Inputs execution, long maxSteps, List<Jump> jumps) {
    this.jumps = List.copyOf(jumps);
    this.claim = claim;
    this.execution = execution.withArguments(withFloats(claim.function(), execution.arguments()));
    this.maxSteps = Math.min(maxSteps, Monitor.MOST_STEPS);
  }

  /** Gives a value to each float parameter that has {@link Constant#VOID} for its argument. */
  private static List<Constant> withFloats(IrFunction function, List<Constant> given) {
    List<Constant> arguments = new ArrayList<>(given);
    for (int i = 0; i < Math.min(arguments.size(), function.parameters().size()); i++) {
      Parameter parameter = function.parameters().get(i);
      if (arguments.get(i).equals(Constant.VOID) && Floats.occurIn(parameter.type())) {
        arguments.set(i, allowedFloat(parameter));
      }
    }
    return arguments;
  }

  /** Returns zero, unless {@code nofpclass} would then make the execution undefined. */
  private static Constant allowedFloat(Parameter parameter) {
    Type type = parameter.type();
    if (!type.isModelled()) {
      return Constant.VOID;
    }
    SoftFloat.Encoding format = Floats.encoding(Floats.format(type));
    return Stream.of(
            format.zero(false),
            format.nearest(BigInteger.ONE),
            format.of(BigInteger.ONE),
            format.infinity(false),
            format.nan(),
            format.of(format.infinity(false).bits().setBit(0)))
        .flatMap(x -> Stream.of(x, x.negate()))
        .filter(x -> !x.floatClass().isIn(parameter.attributes().nofpclass()))
        .findFirst()
        .map(x -> Constant.of(type, x.bits()))
        .orElse(Constant.of(type, 0));
  }

  /** Returns the witness for a violation, after replaying the violation from its inputs alone. */
  static ValueWitness confirmed(ValueClaim claim, Scope scope, Violation violation) {
    ValueWitness witness =
        new ValueWitness(claim, violation.inputs(), violation.lastStep(), violation.jumps());
    if (witness.replay(scope).isEmpty()) {
      throw Thread.currentThread().isInterrupted()
          ? new CancellationException("interrupted")
          : new SoundcheckFault("the witness against " + claim + " does not replay");
    }
    return witness;
  }

  /**
   * Looks for a witness against any of {@code statements} about a similar function, for a shrinker.
   * Tries this witness's arguments and then a few random ones. The search uses no solver and no
   * clock, so it is deterministic but incomplete.
   */
  public Optional<ValueWitness> adaptedTo(
      IrFunction function, List<Statement> statements, Options options) {
    if (statements.isEmpty() || Scope.firstGap(function).isPresent()) {
      return Optional.empty();
    }
    Scope scope = new Scope(function);
    ViolationSearch search = new ViolationSearch(scope, statements, ValueClaim.inputs(options));
    Set<Integer> all = IntStream.range(0, statements.size()).boxed().collect(Collectors.toSet());
    Lead lead = new Lead(argumentsFor(function), Map.of());
    for (int i = 0; i < GUESSES; i++) {
      MonitorResult run =
          i < 3
              ? search.follow(lead, all, i == 0 ? maxSteps + 300 : 1000, () -> false)
              : search.guess(all, 1000, () -> false);
      if (!run.breaches().isEmpty()) {
        Map.Entry<Integer, Violation> first = run.breaches().entrySet().iterator().next();
        return Optional.of(
            confirmed(
                new ValueClaim(function, statements.get(first.getKey())), scope, first.getValue()));
      }
      if (search.isExhaustive(run)) {
        break;
      }
    }
    return Optional.empty();
  }

  /** Returns these arguments for another function's parameters, by name, and otherwise zeros. */
  public List<Constant> argumentsFor(IrFunction function) {
    Map<String, Constant> byName = new HashMap<>();
    claim
        .function()
        .parameters()
        .forEach(
            parameter -> byName.put(parameter.name(), execution.arguments().get(byName.size())));
    List<Constant> arguments = new ArrayList<>();
    for (Parameter parameter : function.parameters()) {
      Type type = parameter.type();
      Constant old = byName.getOrDefault(parameter.name(), Constant.VOID);
      if (!type.isModelled() || old.type().equals(type) || type.equals(Type.POINTER)) {
        arguments.add(old.type().equals(type) ? old : Constant.VOID);
      } else {
        boolean known = !old.lanes().isEmpty() && old.lanes().get(0) instanceof Lane.Bits;
        arguments.add(
            Constant.of(
                type, known ? ((Lane.Bits) old.lanes().get(0)).unsigned() : BigInteger.ZERO));
      }
    }
    return arguments;
  }

  @Override
  public ValueClaim claim() {
    return claim;
  }

  /** Returns what decides the execution. */
  public Inputs execution() {
    return execution;
  }

  /** Returns the iterations that the execution skips. */
  public List<Jump> jumps() {
    return jumps;
  }

  /** Returns within how many instructions the execution comes to an end. */
  public long maxSteps() {
    return maxSteps;
  }

  @Override
  public Map<String, String> inputs() {
    Map<String, String> named = arguments();
    named.putAll(MemoryPicture.of(List.of(claim.function()), execution).named());
    return named;
  }

  private Map<String, String> arguments() {
    BlockNames names = new BlockNames(claim.function(), execution.memory());
    Map<String, String> named = new LinkedHashMap<>();
    List<Parameter> parameters = claim.function().parameters();
    for (int i = 0; i < parameters.size(); i++) {
      if (!execution.arguments().get(i).equals(Constant.VOID)) {
        named.put(parameters.get(i).register().toString(), names.of(execution.arguments().get(i)));
      }
    }
    return named;
  }

  @Override
  public int instructions() {
    return claim.function().instructions().size();
  }

  @Override
  public Optional<String> reproduce() {
    return replay().map(Violation::what);
  }

  @Override
  public List<String> explain() {
    return replay()
        .map(violation -> Excerpt.of(claim.function(), arguments(), violation))
        .orElse(List.of("the witness does not break the claim"));
  }

  /**
   * Returns the witness with the replayed execution made explicit: every oracle answer up to the
   * end, the call in which the execution ends, and its exact length. A witness that does not break
   * the claim is returned unchanged.
   */
  public ValueWitness asReplayed() {
    return replay()
        .map(
            violation ->
                new ValueWitness(
                    claim, violation.inputs(), violation.lastStep(), violation.jumps()))
        .orElse(this);
  }

  /** Returns whether the witness breaks the claim, with a value that depends on undef. */
  public boolean readsUndef() {
    return replay().filter(Violation::readsUndef).isPresent();
  }

  private Optional<Violation> replay() {
    return replay(new Scope(claim.function()));
  }

  private Optional<Violation> replay(Scope scope) {
    if (jumps.isEmpty()) {
      return Monitor.replay(scope, claim.statement(), execution, maxSteps, Accelerator.NONE);
    }
    if (proved == null) {
      try (Verifier verifier = new Verifier(Options.builder().timeout(SOLVER_TIME).build())) {
        Accelerator proving = Accelerator.following(claim.function(), jumps, Solver.of(verifier));
        proved =
            Monitor.replay(scope, claim.statement(), execution, maxSteps, proving).orElse(null);
      }
    }
    return Optional.ofNullable(proved);
  }
}
