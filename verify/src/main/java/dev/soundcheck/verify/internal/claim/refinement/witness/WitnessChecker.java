package dev.soundcheck.verify.internal.claim.refinement.witness;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Oracle;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.MemoryIntrinsic;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.ir.internal.RewriteFlags;
import dev.soundcheck.verify.internal.claim.refinement.calls.KnownFunctions;
import dev.soundcheck.verify.internal.claim.refinement.query.EncodedFunction;
import dev.soundcheck.verify.internal.claim.refinement.query.Obligations;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import dev.soundcheck.verify.internal.claim.refinement.query.RefinementQuery;
import dev.soundcheck.verify.internal.claim.refinement.query.Reservations;
import dev.soundcheck.verify.internal.claim.refinement.query.ReturnedArgument;
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.encode.Encoder;
import dev.soundcheck.verify.internal.encode.Environment;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.SymbolicValue;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says whether inputs are a witness, by running both functions in the reference interpreter. */
public final class WitnessChecker {
  /** The steps after which an execution is given up. */
  public static final long MOST_STEPS = 30_000_000;

  private static final int MOST_ENUMERATED = 1024;

  /** Each call is kept, so their number bounds an execution's memory. */
  private static final int MOST_CALLS = 500_000;

  private static final int SPARE_CALLS = 100;
  private static final int MOST_ROUNDS = 2000;
  private static final int MOST_ROUNDS_WITH_MEMORY = 16;

  private final CutPoints source;
  private final CutPoints target;
  private final boolean twice;
  private final boolean reserved;
  private final boolean hasMemory;
  private final boolean rewritable;

  /**
   * A confirmed witness.
   *
   * @param choices how it was shown that no choice of the source helps; empty if it has none
   * @param kinds the ways in which the target may fail, as the source's choices vary
   */
  public record Confirmation(
      Difference difference,
      ConcreteRun source,
      ConcreteRun target,
      String choices,
      Set<Difference.Kind> kinds) {}

  /**
   * The two functions must have no {@link
   * dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility#obstacle}.
   */
  public WitnessChecker(IrFunction source, IrFunction target) {
    this(new CutPoints(source), new CutPoints(target));
  }

  /** Makes a checker for two functions whose cut points are already known. */
  public WitnessChecker(CutPoints source, CutPoints target) {
    this.source = source;
    this.target = target;
    this.twice = PairCompatibility.holdsChoices(source.function(), target.function());
    this.hasMemory = Pointers.occurIn(source.function()) || Pointers.occurIn(target.function());
    this.reserved = Reservations.againstWitness(source.function(), target.function()).isPresent();
    this.rewritable = RewriteFlags.occurIn(source.function());
  }

  /**
   * Returns the judgement, or nothing unless the inputs are surely a witness.
   *
   * @param inputs whose choices are the target's
   * @param solver is asked for only if the source has too many choices to try them all
   */
  public Optional<Confirmation> confirm(Inputs inputs, long maxSteps, Supplier<Solver> solver) {
    return confirmAsWritten(inputs, maxSteps, solver)
        .filter(found -> excuse(inputs, found).isEmpty());
  }

  /**
   * Returns an instruction of the source whose rewrite flags might license a failure. They cannot
   * if the failure does not depend on it, or if both sides ran in exact arithmetic.
   */
  public Optional<Instruction> excuse(Inputs inputs, Confirmation confirmation) {
    if (!rewritable) {
      return Optional.empty();
    }
    ExactnessTracer ours = new ExactnessTracer(source.function(), inputs.arguments());
    trace(false, inputs, ours, confirmation.source().steps());
    boolean onlyRun = confirmation.choices().isEmpty();
    Optional<Instruction> flagged =
        new RewriteTaint(source.function(), (from, to) -> !onlyRun || ours.took(from, to))
            .excuse(confirmation.kinds());
    if (flagged.isEmpty()
        || !onlyRun
        || !ours.wasExact()
        || confirmation.difference().kind() == Difference.Kind.UNDEF
        || !ExactnessTracer.hasOnlyShortConstants(target.function())) {
      return flagged;
    }
    ExactnessTracer theirs = new ExactnessTracer(target.function(), inputs.arguments());
    trace(true, inputs, theirs, confirmation.target().steps());
    return theirs.wasExact() ? Optional.empty() : flagged;
  }

  /** As {@link #confirm}, but takes no account of what rewrite flags license. */
  public Optional<Confirmation> confirmAsWritten(
      Inputs inputs, long maxSteps, Supplier<Solver> solver) {
    return confirmByRuns(inputs, maxSteps, solver)
        .filter(found -> !minnumSignals(inputs, found.target()))
        .filter(
            found ->
                AnyLibraryCheck.holds(source.function(), target.function(), inputs, twice, solver));
  }

  /** The LangRef contradicts itself on what minnum gives for a signaling NaN. */
  private boolean minnumSignals(Inputs inputs, ConcreteRun theirs) {
    if (!Floats.occurIn(target.function())) {
      return false;
    }
    Set<String> notes = new HashSet<>();
    Tracer noting =
        new Tracer() {
          @Override
          public void computed(Instruction instruction, Constant value, String note) {
            notes.add(note);
          }
        };
    trace(true, inputs, noting, theirs.steps());
    return notes.contains(Floats.SIGNAL_NOTE);
  }

  private Optional<Confirmation> confirmByRuns(
      Inputs inputs, long maxSteps, Supplier<Solver> solver) {
    if (reserved || (hasMemory && !suppliesEveryBlock(inputs))) {
      return Optional.empty();
    }
    boolean failing = failsAnAllocation(inputs);
    // LLVM answers llvm.objectsize as if an allocation had succeeded.
    if (failing
        && source.function().instructions().stream()
            .anyMatch(MemoryIntrinsic.OBJECT_SIZE::isCalledBy)) {
      return Optional.empty();
    }
    ChoiceEnumerator choices = new ChoiceEnumerator(inputs.oracle()).choosingFailures(failing);
    ConcreteRun first = run(source, inputs, choices, Tracer.NONE, maxSteps);
    if (first.outcome() instanceof Outcome.Undefined
        || first.isCutShort()
        || guessesAtPoison(inputs, first)
        || (first.outcome() instanceof Outcome.Stopped
            && Reservations.againstStoppedSource(source.function(), target.function()).isPresent())
        || breaksReturned(inputs, first)) {
      return Optional.empty();
    }
    // A target that calls for ever has shown its failure soon after the source's last call.
    int calls = 2 * first.execution().calls().size() + SPARE_CALLS;
    ConcreteRun theirs =
        ConcreteRun.of(
            target,
            true,
            interpreter(target, inputs, inputs.oracle(), Tracer.NONE),
            maxSteps,
            calls);
    Optional<Difference> difference = Difference.between(first, theirs);
    if (blamesCallee(inputs, theirs)
        || KnownFunctions.mayExplain(
            source.function(), first.execution(), target.function(), theirs.execution(), inputs)) {
      return Optional.empty();
    }
    if (difference.isEmpty() || choices.combinations().equals(BigInteger.ONE)) {
      return difference.map(
          found -> new Confirmation(found, first, theirs, "", Set.of(found.kind())));
    }
    // Undef in the target's memory is compared with one choice of the source at a time.
    if (difference.get().memory().filter(ByteDifference::isUndef).isPresent()) {
      return Optional.empty();
    }
    Set<Difference.Kind> kinds = EnumSet.of(difference.get().kind());
    int tried = 1;
    boolean few = choices.combinations().compareTo(BigInteger.valueOf(MOST_ENUMERATED)) <= 0;
    for (; few && tried <= MOST_ENUMERATED; tried++) {
      if (!choices.advance(inputs.oracle())) {
        return Optional.of(
            new Confirmation(
                difference.get(),
                first,
                theirs,
                "the interpreter tried all " + tried + " of them",
                kinds));
      }
      ConcreteRun other =
          run(source, inputs, choices, Tracer.NONE, maxSteps / MOST_ENUMERATED + 2 * first.steps());
      Optional<Difference> another = Difference.between(other, theirs);
      if (guessesAtPoison(inputs, other) || breaksReturned(inputs, other) || another.isEmpty()) {
        return Optional.empty();
      }
      kinds.add(another.get().kind());
    }
    if (difference.get().kind() != Difference.Kind.UNDEFINED) {
      kinds.addAll(EnumSet.allOf(Difference.Kind.class));
    }
    return !failing
            && !ReturnedArgument.hasTwoViews(source.function())
            && noChoiceHelps(inputs, theirs, solver)
        ? Optional.of(
            new Confirmation(
                difference.get(),
                first,
                theirs,
                "a solver settled them all, on these inputs",
                kinds))
        : Optional.empty();
  }

  /**
   * A block that the inputs leave out has no contents, and would not be one block to both sides.
   */
  private boolean suppliesEveryBlock(Inputs inputs) {
    Set<String> listed =
        inputs.memory().stream().map(MemoryBlock::global).collect(Collectors.toSet());
    return listed.containsAll(source.function().globals().keySet())
        && listed.containsAll(target.function().globals().keySet())
        && !inputs.arguments().contains(Constant.VOID);
  }

  /**
   * Allocations succeed on both sides, unless the inputs make one of the target's fail. Each of the
   * source's may then fail or not, and neither must help.
   */
  private boolean failsAnAllocation(Inputs inputs) {
    Set<String> callees =
        inputs.pureReplies().stream().map(Inputs.PureReply::callee).collect(Collectors.toSet());
    return !callees.isEmpty()
        && target.function().instructions().stream()
            .anyMatch(
                call ->
                    MemoryCall.of(call).orElse(null) == MemoryCall.ALLOCATE
                        && callees.contains(call.call().callee().name()));
  }

  /** Runs the source once, on an oracle of the caller's. */
  public ConcreteRun runSource(List<Constant> arguments, Oracle oracle, long maxSteps) {
    return run(source, Inputs.of(arguments), oracle, Tracer.NONE, maxSteps);
  }

  /**
   * Runs the source with every choice zero, or the target with the inputs' choices, for a tracer.
   */
  public ConcreteRun trace(boolean ofTarget, Inputs inputs, Tracer tracer, long maxSteps) {
    Oracle oracle = (ofTarget ? inputs : inputs.withChoices(List.of())).oracle();
    return run(ofTarget ? target : source, inputs, oracle, tracer, maxSteps);
  }

  private ConcreteRun run(
      CutPoints function, Inputs inputs, Oracle oracle, Tracer tracer, long maxSteps) {
    return ConcreteRun.of(
        function,
        function.equals(target),
        interpreter(function, inputs, oracle, tracer),
        maxSteps,
        MOST_CALLS);
  }

  private Interpreter interpreter(CutPoints function, Inputs inputs, Oracle oracle, Tracer tracer) {
    return new Interpreter(function.function(), inputs.arguments(), oracle, tracer)
        .observingTwice(twice);
  }

  /** Returns whether a run of the source gives something else than its returned argument. */
  private boolean breaksReturned(Inputs inputs, ConcreteRun run) {
    if (!ReturnedArgument.hasTwoViews(source.function())
        || !(run.outcome() instanceof Outcome.Returned returned)) {
      return false;
    }
    Constant argument = inputs.arguments().get(ReturnedArgument.index(source.function()));
    return !returned.value().value().equals(argument);
  }

  /**
   * What a pure callee does with poison is tied to what it does with every value, which no table
   * shows. A callee that never does anything but return is in no such doubt.
   */
  private static boolean guessesAtPoison(Inputs inputs, ConcreteRun run) {
    return run.execution().calls().stream()
        .anyMatch(
            call ->
                call.isPure()
                    && call.values().stream().anyMatch(Constant::hasPoison)
                    && !onlyReturns(inputs, call));
  }

  private static boolean onlyReturns(Inputs inputs, CallEvent call) {
    return call.instruction().type().equals(Type.VOID)
        && inputs.pureReplies().stream()
            .filter(entry -> entry.callee().equals(call.callee()))
            .allMatch(entry -> entry.reply().equals(Reply.of(Constant.VOID)));
  }

  /**
   * Returns whether the failure may come from a callee that no real one resembles: a speculatable
   * one that breaks its own declaration, or a C function that is given undef, for which C has no
   * meaning. A vector {@code powi} is one such call for each lane.
   */
  private boolean blamesCallee(Inputs inputs, ConcreteRun theirs) {
    if (theirs.outcome() instanceof Outcome.Undefined undefined
        && undefined.instruction().opcode() == Opcode.CALL
        && Obligations.isHarmless(undefined.instruction())
        && undefined.instruction().call().callee().result().noundef()) {
      return true;
    }
    return inputs.arguments().stream().anyMatch(Constant::hasUndef)
        && source.function().instructions().stream()
            .anyMatch(
                instruction ->
                    LibraryFunction.calledBy(instruction).isPresent()
                        || (instruction.opcode() == Opcode.POWI
                            && Type.isVector(instruction.type())));
  }

  private boolean failsWithMemory(Terms terms, Inputs inputs, Supplier<Solver> solver) {
    boolean namesLocal =
        inputs.replies().stream()
            .flatMap(
                reply ->
                    Stream.concat(
                        Pointers.in(reply.value()).stream(),
                        reply.writes().stream().map(Reply.Write::pointer)))
            .anyMatch(pointer -> Pointers.isLocal(Pointers.block(pointer)));
    List<Argument> arguments = new ArrayList<>();
    inputs
        .arguments()
        .forEach(argument -> arguments.add(Argument.of(terms, argument, arguments.size())));
    return !namesLocal
        && inputs.memory().stream().allMatch(block -> block.fill().equals(MemoryByte.of(0)))
        && new RefinementQuery(terms, source, target, arguments, terms.bool(true))
            .unrolling(MOST_ROUNDS_WITH_MEMORY)
            .failsOn(inputs, solver.get());
  }

  /** Encodes the source on these very inputs, so that its choices are the only variables. */
  private boolean noChoiceHelps(Inputs inputs, ConcreteRun theirs, Supplier<Solver> solver) {
    if (theirs.isCutShort()) {
      return false;
    }
    Terms terms = new Terms();
    if (hasMemory) {
      return failsWithMemory(terms, inputs, solver);
    }
    Encoder encoder =
        new Encoder(terms, source, new Environment(terms, inputs.replies())).observingTwice(twice);
    List<SymbolicValue> arguments =
        inputs.arguments().stream().map(argument -> SymbolicValue.of(terms, argument)).toList();
    try {
      EncodedFunction ours = EncodedFunction.encode(terms, encoder, arguments, MOST_ROUNDS);
      if (ours.summary().calls().stream().anyMatch(CallTerms::isPure)) {
        return false;
      }
      Term fails =
          terms.any(
              Obligations.of(terms, ours.summary(), FunctionSummary.of(terms, theirs.execution())));
      Term helps =
          terms.any(List.of(ours.summary().isUndefined(), ours.unfinished(), terms.not(fails)));
      return solver.get().solve(terms, helps) instanceof Answer.Unsat;
    } catch (TooLarge e) {
      return false;
    }
  }
}
