package dev.soundcheck.verify.internal.claim.structure;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.rewrite.internal.RewriteStep;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The claim that the branch weights of one select were rightly carried to another: as they were if
 * the two conditions always agree, or swapped if they never do.
 *
 * <p>Each condition is treated as a function of its leaves: the parameters, phis, calls, freezes
 * and divisions that it depends on. A leaf has the same name and value in both functions.
 *
 * @param from the name of a select in {@code before} that has weights
 * @param to the name of a select in {@code after} that has the same two, in either order
 */
public record BranchWeights(IrFunction before, String from, IrFunction after, String to)
    implements Claim {
  /** Throws {@link IllegalArgumentException} unless the selects are as described. */
  public BranchWeights {
    if (!sameWeights(select(before, from), select(after, to))) {
      throw new IllegalArgumentException("the two selects do not have the same two weights");
    }
  }

  /**
   * Checks each weighted select that a rewrite step has created. Such a select must agree with some
   * select that had the same weights before the step.
   */
  public static Result check(RewriteStep step, Verifier verifier) {
    return check(step.before(), step.after(), step.root().name(), verifier);
  }

  /** Returns the first refutation, or else the first undecided result, or else a proof. */
  static Result check(IrFunction before, IrFunction after, String root, Verifier verifier) {
    Result verdict = Result.proved("none");
    Set<Instruction> unchanged = new HashSet<>();
    before.instructions().forEach(old -> unchanged.add(old.withOperands(List.of())));
    for (Instruction made : after.instructions()) {
      if (!isWeighted(made)
          || (unchanged.contains(made.withOperands(List.of())) && !made.name().equals(root))) {
        continue;
      }
      Result best = null;
      for (Instruction old : before.instructions()) {
        if ((best == null || best.verdict() != Verdict.PROVED) && sameWeights(old, made)) {
          Result result = verifier.check(new BranchWeights(before, old.name(), after, made.name()));
          best = best == null || result.verdict() != Verdict.REFUTED ? result : best;
        }
      }
      if (best == null) {
        best = Result.unknown("no select had the branch weights of " + made.result());
      }
      if (best.verdict() == Verdict.REFUTED) {
        return best;
      }
      verdict = verdict.verdict() == Verdict.PROVED ? best : verdict;
    }
    return verdict;
  }

  @Override
  public Result checkWith(Verifier verifier) {
    List<Long> weights = select(before, from).metadata().branchWeights();
    if (weights.get(0).equals(weights.get(1))) {
      return Result.proved("equal weights");
    }
    Result result = verifier.check(conditions());
    if (!(result.refutation().orElse(null) instanceof Mismatch mismatch)) {
      return result;
    }
    Misweighted witness = new Misweighted(this, mismatch.witness().arguments());
    return witness
        .reproduce()
        .map(reason -> Result.refuted(result.engine(), reason, witness))
        .orElseGet(() -> Result.unknown("the new condition may be poison where the old is not"));
  }

  /** Returns the values on which the conditions depend, in the order of a witness's arguments. */
  public List<Parameter> leaves() {
    return conditions().source().parameters();
  }

  private boolean isSwapped() {
    return !select(before, from)
        .metadata()
        .branchWeights()
        .equals(select(after, to).metadata().branchWeights());
  }

  /** Returns the claim that the old condition is the new one, inverted if the weights were. */
  private Refinement conditions() {
    Set<Register> leaves = new LinkedHashSet<>();
    List<Instruction> source = slice(before, from, false, leaves);
    List<Instruction> target = slice(after, to, isSwapped(), leaves);
    List<Parameter> parameters =
        leaves.stream()
            .map(r -> new Parameter(r.name(), r.type(), ValueAttributes.NOUNDEF))
            .toList();
    Declaration declaration = Declaration.of("condition", Type.I1, parameters);
    return new Refinement(
        new IrFunction(declaration, List.of(new Block("the entry", source))),
        new IrFunction(declaration, List.of(new Block("the entry", target))));
  }

  private static List<Instruction> slice(
      IrFunction function, String name, boolean inverted, Set<Register> leaves) {
    Operand condition = select(function, name).operand(0);
    Set<Operand> needed = new LinkedHashSet<>(List.of(condition));
    List<Instruction> ordered = new ArrayList<>();
    new ControlFlow(function).reversePostOrder().forEach(b -> ordered.addAll(b.instructions()));
    Deque<Instruction> slice = new ArrayDeque<>();
    for (int i = ordered.size() - 1; i >= 0; i--) {
      Instruction instruction = ordered.get(i);
      if (isFormula(instruction) && needed.remove(instruction.result())) {
        needed.addAll(instruction.operands());
        Detail detail =
            instruction.detail() instanceof Detail.Call ? Detail.NONE : instruction.detail();
        slice.push(instruction.withFlags(Set.of()).withDetail(detail).withMetadata(Metadata.NONE));
      }
    }
    needed.stream().filter(Register.class::isInstance).forEach(o -> leaves.add((Register) o));
    Constant flip = Constant.of(Type.I1, inverted ? 1 : 0);
    Instruction result = Instruction.of(Opcode.XOR, "the result", Type.I1, condition, flip);
    slice.add(result);
    slice.add(Instruction.of(Opcode.RET, "", Type.VOID, result.result()));
    return List.copyOf(slice);
  }

  private static boolean isFormula(Instruction instruction) {
    return switch (instruction.opcode().shape()) {
      case UNARY, BINARY, COMPARE, EXTEND, TRUNCATE ->
          !instruction.opcode().isDivision()
              && instruction.operands().stream()
                  .allMatch(
                      o -> o instanceof Register || (o instanceof Constant c && !c.hasUndef()));
      default -> false;
    };
  }

  private static boolean isWeighted(Instruction instruction) {
    return instruction.opcode() == Opcode.SELECT
        && instruction.operand(0).type().equals(Type.I1)
        && instruction.metadata().branchWeights().size() == 2;
  }

  private static boolean sameWeights(Instruction first, Instruction second) {
    return isWeighted(first)
        && isWeighted(second)
        && Set.copyOf(first.metadata().branchWeights())
            .equals(Set.copyOf(second.metadata().branchWeights()));
  }

  private static Instruction select(IrFunction function, String name) {
    return function.instructions().stream()
        .filter(instruction -> instruction.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(function + " has no " + Names.local(name)));
  }

  /** A witness: values for the {@link #leaves()} on which the chosen arms have other weights. */
  public record Misweighted(BranchWeights claim, List<Constant> arguments) implements Refutation {
    public Misweighted {
      arguments = List.copyOf(arguments);
    }

    @Override
    public Map<String, String> inputs() {
      Map<String, String> inputs = new LinkedHashMap<>();
      for (Parameter leaf : claim.leaves()) {
        inputs.put(leaf.register().toString(), arguments.get(inputs.size()).toString());
      }
      return inputs;
    }

    @Override
    public int instructions() {
      return Math.max(claim.before().instructions().size(), claim.after().instructions().size());
    }

    @Override
    public Optional<String> reproduce() {
      Refinement conditions = claim.conditions();
      Optional<Long> was = weightTaken(conditions.source());
      Optional<Long> is = weightTaken(conditions.target());
      if (was.isEmpty() || is.isEmpty() || was.equals(is)) {
        return Optional.empty();
      }
      return Optional.of(
          "the weights do not follow the arms: the arm taken weighed "
              + was.get()
              + " and now weighs "
              + is.get());
    }

    @Override
    public List<String> explain() {
      List<String> lines = new ArrayList<>();
      lines.add(
          inputs().entrySet().stream()
              .map(input -> input.getKey() + " = " + input.getValue())
              .collect(Collectors.joining("   ", "inputs   ", "")));
      Refinement conditions = claim.conditions();
      describe("before   ", conditions.source(), select(claim.before(), claim.from()), lines);
      describe("after    ", conditions.target(), select(claim.after(), claim.to()), lines);
      return lines;
    }

    private static void describe(
        String label, IrFunction slice, Instruction select, List<String> lines) {
      List<Instruction> all = slice.instructions();
      String margin = label;
      for (Instruction instruction : all.subList(0, all.size() - 2)) {
        lines.add(margin + instruction);
        margin = " ".repeat(label.length());
      }
      lines.add(
          margin
              + select.withMetadata(Metadata.NONE)
              + "   weights "
              + select.metadata().branchWeights());
    }

    /**
     * Returns the weight of the chosen arm. The target's condition was inverted if its weights were
     * swapped, so both conditions index the old weights.
     */
    private Optional<Long> weightTaken(IrFunction condition) {
      Outcome outcome = Interpreter.run(condition, Inputs.of(arguments), Long.MAX_VALUE).outcome();
      List<Long> weights = select(claim.before(), claim.from()).metadata().branchWeights();
      return outcome instanceof Outcome.Returned returned
              && returned.value().value().lanes().get(0) instanceof Lane.Bits bits
          ? Optional.of(weights.get(1 - bits.unsigned().intValue()))
          : Optional.empty();
    }
  }
}
