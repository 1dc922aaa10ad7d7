package dev.soundcheck.counterexamples.internal.kinds;

import dev.soundcheck.counterexamples.internal.format.Document;
import dev.soundcheck.counterexamples.internal.format.Graph;
import dev.soundcheck.counterexamples.internal.format.Header;
import dev.soundcheck.counterexamples.internal.format.JumpLines;
import dev.soundcheck.counterexamples.internal.format.Kind;
import dev.soundcheck.counterexamples.internal.format.WitnessText;
import dev.soundcheck.counterexamples.internal.shrink.Edits;
import dev.soundcheck.counterexamples.internal.shrink.FunctionPasses;
import dev.soundcheck.counterexamples.internal.shrink.GreedyReducer;
import dev.soundcheck.counterexamples.internal.shrink.InputPasses;
import dev.soundcheck.counterexamples.internal.shrink.Size;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.acceleration.Jump;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import dev.soundcheck.verify.internal.claim.value.ValueWitness;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.scope.Sites;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** A function, a false statement about one of its values or loops, and an execution. */
final class ClaimKind implements Kind<ValueWitness> {
  /** How many instructions one reduction may interpret. */
  private static final long WORK = 1_000_000;

  private static final int MOST_CANDIDATES = 2_000;

  /** How much longer an execution may become for the sake of plainer inputs. */
  private static final int SLACK = 30;

  @Override
  public String name() {
    return "claim";
  }

  @Override
  public Class<ValueWitness> type() {
    return ValueWitness.class;
  }

  @Override
  public String extension() {
    return ".ll";
  }

  @Override
  public String write(ValueWitness witness, Header header) {
    IrFunction function = witness.claim().function();
    header.add("claim", witness.claim().statement().toString());
    WitnessText.write(function.parameters(), withoutUnusedPointers(witness), header);
    JumpLines.write(witness.jumps(), header);
    if (function.instructions().stream()
        .anyMatch(i -> i.opcode() == Opcode.ALLOCA || MemoryCall.of(i).isPresent())) {
      header.requireMemory();
    }
    header.add("steps", Long.toString(witness.maxSteps()));
    return IrPrinter.print(function);
  }

  /** A pointer that nothing uses needs no line, and so no format 2. */
  private static Inputs withoutUnusedPointers(ValueWitness witness) {
    IrFunction function = witness.claim().function();
    Set<String> used = Edits.used(function);
    used.addAll(Sites.registers(witness.claim().statement()));
    List<Constant> arguments = new ArrayList<>(witness.execution().arguments());
    for (int i = 0; i < arguments.size() && witness.execution().memory().isEmpty(); i++) {
      Parameter parameter = function.parameters().get(i);
      if (parameter.type().equals(Type.POINTER) && !used.contains(parameter.name())) {
        arguments.set(i, Constant.VOID);
      }
    }
    return witness.execution().withArguments(arguments);
  }

  @Override
  public ValueWitness read(Document entry) {
    IrFunction function = EntryIr.functions(entry, 1).get(0);
    Optional<Unmodelled> gap = function.unmodelledForClaims();
    if (gap.isPresent()) {
      throw entry.error(gap.get().toString());
    }
    Document.Field text = entry.field("claim");
    ValueClaim claim;
    try {
      claim = ValueClaim.read(function, text.value());
    } catch (InputException e) {
      throw text.error(e.reason());
    }
    Document.Field steps = entry.field("steps");
    if (!steps.value().matches("[0-9]{1,18}")) {
      throw steps.error("expected a number of instructions");
    }
    // The first release wrote no line for a pointer, nor for a float, which could not be used.
    Set<String> used = Edits.used(function);
    Predicate<Parameter> optional =
        p ->
            WitnessText.needsFormatTwo(p.type())
                || (Floats.occurIn(p.type()) && !used.contains(p.name()));
    return new ValueWitness(
        claim,
        WitnessText.read(function.parameters(), optional, entry),
        Long.parseLong(steps.value()),
        JumpLines.read(entry));
  }

  @Override
  public ValueWitness shrinkWitness(ValueWitness witness) {
    if (!witness.jumps().isEmpty()) {
      return witness; // Each edit would move the jumps, and need a solver.
    }
    Function<Inputs, ValueWitness> with =
        inputs -> new ValueWitness(witness.claim(), inputs, witness.maxSteps() + SLACK);
    return with.apply(
            InputPasses.shrink(
                List.of(witness.claim().function()),
                witness.execution(),
                inputs -> with.apply(inputs).reproduce().isPresent(),
                candidates(witness)))
        .asReplayed();
  }

  /**
   * Almost any edit could make a function break a fixed claim. So the backward slice of the claim's
   * values is kept unchanged, and the failure's text must stay the same.
   */
  @Override
  public ValueWitness shrink(ValueWitness found, Verifier verifier) {
    if (!found.jumps().isEmpty()) {
      return found;
    }
    ValueWitness witness = shrinkWitness(found);
    IrFunction function = witness.claim().function();
    Statement statement = witness.claim().statement();
    Set<String> named = Sites.registers(statement);
    Set<Instruction> slice = slice(function, named);
    Optional<String> failure = witness.reproduce();
    Function<IrFunction, ValueWitness> with =
        other ->
            new ValueWitness(
                new ValueClaim(other, statement),
                witness.execution().withArguments(witness.argumentsFor(other)),
                witness.maxSteps());
    Predicate<IrFunction> fails =
        other ->
            other.instructions().containsAll(slice)
                && new ValueClaim(other, statement).problem().isEmpty()
                && with.apply(other).reproduce().equals(failure);
    IrFunction small =
        new GreedyReducer<>(FunctionPasses.keepingTypes(named), Size::of, candidates(witness))
            .run(function, fails);
    return small.instructions().size() < function.instructions().size()
        ? shrinkWitness(with.apply(small))
        : witness;
  }

  @Override
  public List<Graph> graphs(ValueWitness witness) {
    IrFunction function = witness.claim().function();
    ValueWitness replayed = witness.asReplayed();
    return List.of(
        Graph.of(
            Names.global(function.name()),
            function,
            replayed.execution(),
            Jump.stepsBefore(replayed.jumps(), replayed.maxSteps())));
  }

  private static int candidates(ValueWitness witness) {
    return (int) Math.min(MOST_CANDIDATES, WORK / Math.max(1, witness.maxSteps()));
  }

  /** Returns the backward slice of the named values, and of the exit conditions of their loops. */
  private static Set<Instruction> slice(IrFunction function, Set<String> names) {
    Scope scope = new Scope(function);
    Set<Instruction> slice = new HashSet<>();
    Deque<Instruction> work = new ArrayDeque<>();
    for (String name : names) {
      scope.definition(name).ifPresent(work::add);
      scope
          .loopOf(name)
          .ifPresent(
              loop ->
                  loop.exits().forEach(exit -> work.add(function.block(exit.from()).terminator())));
    }
    while (!work.isEmpty()) {
      Instruction instruction = work.pop();
      if (slice.add(instruction)) {
        for (Operand operand : instruction.operands()) {
          if (operand instanceof Register register) {
            scope.definition(register.name()).ifPresent(work::add);
          }
        }
      }
    }
    return slice;
  }
}
