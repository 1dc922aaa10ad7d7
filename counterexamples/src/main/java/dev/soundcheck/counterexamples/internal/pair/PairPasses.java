package dev.soundcheck.counterexamples.internal.pair;

import dev.soundcheck.counterexamples.internal.pair.ShrinkStep.Risk;
import dev.soundcheck.counterexamples.internal.shrink.AccessEdits;
import dev.soundcheck.counterexamples.internal.shrink.BlockEdits;
import dev.soundcheck.counterexamples.internal.shrink.Edits;
import dev.soundcheck.counterexamples.internal.shrink.FormatReduction;
import dev.soundcheck.counterexamples.internal.shrink.LaneChoice;
import dev.soundcheck.counterexamples.internal.shrink.Pass;
import dev.soundcheck.counterexamples.internal.shrink.Simpler;
import dev.soundcheck.counterexamples.internal.shrink.WidthReduction;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.rewrite.internal.edit.BlockRebuilder;
import dev.soundcheck.rewrite.internal.edit.Retyping;
import dev.soundcheck.verify.Options;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The reduction passes for a pair. Each edit is made on both sides, and only to shared
 * instructions. An instruction that differs is removed only when it is dead, or is a call that both
 * sides make.
 */
final class PairPasses {
  private static final int LEAST_WIDTH = 2;
  private static final int MOST_SIMPLER = 5;

  private final Pair pair;
  private final DeadCodePruner pruner;
  private final Options options;
  private final long maxSteps;
  private final List<Supplier<Optional<ShrinkStep>>> steps = new ArrayList<>();
  private @Nullable SourceTrace trace;

  private PairPasses(Pair pair, Options options, long maxSteps) {
    this.pair = pair;
    this.pruner = new DeadCodePruner(pair);
    this.options = options;
    this.maxSteps = maxSteps;
  }

  /** Returns the passes. The {@code options} say whether a new argument may be poison or undef. */
  static List<Pass<ShrinkStep>> all(Options options, long maxSteps) {
    return Stream.<Consumer<PairPasses>>of(
            PairPasses::unused,
            PairPasses::results,
            PairPasses::effects,
            PairPasses::calls,
            PairPasses::branches,
            PairPasses::toArguments,
            PairPasses::lanes,
            PairPasses::formats,
            PairPasses::widths,
            PairPasses::bypasses,
            PairPasses::attributesAndFlags,
            PairPasses::fastMathFlags,
            PairPasses::alignments,
            PairPasses::pointerAttributes,
            PairPasses::arguments,
            PairPasses::constants)
        .<Pass<ShrinkStep>>map(
            pass ->
                step -> {
                  PairPasses passes = new PairPasses(step.pair(), options, maxSteps);
                  pass.accept(passes);
                  return passes.steps;
                })
        .toList();
  }

  private void add(Risk risk, Supplier<Pair> edit) {
    steps.add(
        () ->
            Optional.of(pruner.apply(edit.get()))
                .filter(Pair::isValid)
                .map(p -> new ShrinkStep(p, risk)));
  }

  private SourceTrace trace() {
    if (trace == null) {
      trace = new SourceTrace(pair, maxSteps);
    }
    return trace;
  }

  private void unused() {
    add(Risk.NONE, () -> pair.edit(BlockRebuilder::withoutUnreachable));
    add(Risk.NONE, () -> pair.edit(f -> Edits.map(f, PairPasses::withoutWeights)));
    add(Risk.GENERALISES, () -> pair.edit(f -> Edits.withoutDead(f, Set.of())));
  }

  private static Instruction withoutWeights(Instruction instruction) {
    Metadata old = instruction.metadata();
    return instruction.withMetadata(
        new Metadata(old.result(), List.of(), old.mustProgress(), old.carried()));
  }

  /**
   * Tries returning void, and then each value that depends on a difference and that shared code
   * uses, the earliest first.
   */
  private void results() {
    add(Risk.NONE, () -> pair.edit(f -> Edits.returning(f, Constant.VOID)));
    List<Instruction> shared = pair.shared();
    Set<Operand> read =
        shared.stream().flatMap(i -> i.operands().stream()).collect(Collectors.toSet());
    Set<Instruction> same = new HashSet<>(shared);
    Set<Operand> affected = new HashSet<>();
    for (Instruction instruction : pair.source().instructions()) {
      if (instruction.hasResult()
          && (!same.contains(instruction)
              || instruction.operands().stream().anyMatch(affected::contains))) {
        affected.add(instruction.result());
        if (read.contains(instruction.result())) {
          add(Risk.EXPOSES, () -> pair.edit(f -> Edits.returning(f, instruction.result())));
        }
      }
    }
  }

  private void effects() {
    Set<String> used = Edits.used(pair.source());
    used.addAll(Edits.used(pair.target()));
    List<Instruction> unread =
        pair.shared().stream().filter(i -> !i.isTerminator() && !used.contains(i.name())).toList();
    if (unread.size() > 1) {
      add(Risk.GENERALISES, () -> without(unread));
    }
    for (Instruction instruction : unread) {
      add(
          instruction.opcode() == Opcode.CALL ? riskOfDroppingCall() : Risk.GENERALISES,
          () -> without(List.of(instruction)));
    }
  }

  /**
   * If both sides make equally many calls, drops a call from both, even if its arguments differ.
   */
  private void calls() {
    List<Integer> inSource = callPositions(pair.source());
    List<Integer> inTarget = callPositions(pair.target());
    List<Instruction> source = pair.source().instructions();
    List<Instruction> target = pair.target().instructions();
    for (int i = 0;
        inSource.size() == inTarget.size() && inSource.size() > 1 && i < inSource.size();
        i++) {
      int first = inSource.get(i);
      int second = inTarget.get(i);
      if (source.get(first).callee().equals(target.get(second).callee())) {
        add(
            riskOfDroppingCall(),
            () ->
                new Pair(
                    Edits.removeAt(pair.source(), first),
                    Edits.removeAt(pair.target(), second),
                    trace().inputsWithout(List.of(source.get(first)))));
      }
    }
  }

  /** A fold may rely on what a call writes, or promises of a pointer. */
  private Risk riskOfDroppingCall() {
    return pair.hasMemory() ? Risk.GENERALISES : Risk.NONE;
  }

  private static List<Integer> callPositions(IrFunction function) {
    List<Instruction> all = function.instructions();
    return IntStream.range(0, all.size())
        .filter(i -> all.get(i).opcode() == Opcode.CALL)
        .boxed()
        .toList();
  }

  private Pair without(List<Instruction> instructions) {
    Pair fewer = pair.with(trace().inputsWithout(instructions));
    for (Instruction instruction : instructions) {
      fewer = fewer.edit(f -> Edits.removeAt(f, f.instructions().indexOf(instruction)));
    }
    return fewer;
  }

  /** Joining blocks changes no meaning, so it is done on each side as far as that side allows. */
  private void branches() {
    Set<String> labels =
        pair.target().blocks().stream().map(Block::label).collect(Collectors.toSet());
    for (Block block : pair.source().blocks()) {
      String label = block.label();
      if (labels.contains(label) && !block.successors().isEmpty()) {
        add(Risk.ALTERS, () -> pair.edit(f -> BlockEdits.leave(f, label)));
        Instruction twin = pair.target().block(label).terminator();
        if (twin.equals(block.terminator()) && !twin.operands().isEmpty()) {
          new LinkedHashSet<>(twin.labels())
              .forEach(
                  to -> add(Risk.GENERALISES, () -> pair.edit(f -> BlockEdits.jump(f, label, to))));
          twin.operands().stream()
              .skip(1)
              .forEach(
                  value ->
                      add(
                          Risk.GENERALISES,
                          () -> pair.edit(f -> BlockEdits.withoutCase(f, label, value))));
        }
      }
    }
    for (Block block :
        Stream.concat(pair.source().blocks().stream(), pair.target().blocks().stream()).toList()) {
      if (block.successors().size() == 1) {
        add(
            Risk.NONE,
            () -> pair.edit(f -> has(f, block) ? BlockEdits.merge(f, block.label()).orElse(f) : f));
        add(
            Risk.NONE,
            () -> pair.edit(f -> has(f, block) ? BlockEdits.skip(f, block.label()).orElse(f) : f));
      }
    }
  }

  private static boolean has(IrFunction function, Block block) {
    return function.blocks().stream().anyMatch(other -> other.label().equals(block.label()));
  }

  /**
   * Replaces a shared instruction by a new argument with the instruction's observed value, the last
   * instruction first.
   */
  private void toArguments() {
    for (Instruction instruction : sharedValuesLastFirst()) {
      steps.add(
          () ->
              Optional.of(trace().value(instruction))
                  .filter(
                      v ->
                          (options.poisonInputs() || !v.hasPoison())
                              && (options.undefInputs() || !v.hasUndef()))
                  .filter(
                      v ->
                          Pointers.in(v).stream()
                              .noneMatch(p -> Pointers.isLocal(Pointers.block(p))))
                  .map(
                      v ->
                          Pointers.map(
                              v, p -> Pointers.of(0, Pointers.block(p), Pointers.address(p))))
                  .map(value -> pruner.apply(toArgument(instruction, value)))
                  .filter(Pair::isValid)
                  .map(toArgument -> new ShrinkStep(toArgument, Risk.GENERALISES)));
    }
  }

  private Pair toArgument(Instruction instruction, Constant value) {
    Inputs inputs = trace().inputsWithout(List.of(instruction));
    List<Constant> arguments = new ArrayList<>(inputs.arguments());
    arguments.add(value);
    ValueAttributes attributes =
        trace().isSurelyDefined(instruction) ? ValueAttributes.NOUNDEF : ValueAttributes.NONE;
    Parameter parameter = new Parameter(instruction.name(), instruction.type(), attributes);
    return pair.edit(f -> Edits.toParameter(f, parameter)).with(inputs.withArguments(arguments));
  }

  private List<Instruction> sharedValuesLastFirst() {
    List<Instruction> values = new ArrayList<>(pair.shared());
    values.removeIf(instruction -> !instruction.hasResult());
    Collections.reverse(values);
    return values;
  }

  private void lanes() {
    LaneChoice.of(pair.source(), pair.target())
        .forEach(choice -> steps.add(() -> retyped(choice).map(p -> new ShrinkStep(p, Risk.NONE))));
  }

  /**
   * Narrows integers, but not to i1, where 1, -1 and the limits coincide and hide the original
   * fold.
   */
  private void widths() {
    Set<List<?>> seen = new HashSet<>();

    for (WidthReduction plan : WidthReduction.of(LEAST_WIDTH, pair.source(), pair.target())) {
      steps.add(
          () ->
              retyped(plan)
                  .filter(p -> seen.add(List.of(p.source().blocks(), p.target().blocks())))
                  .map(
                      p ->
                          new ShrinkStep(
                              p,
                              plan.isFaithful(pair.source()) && plan.isFaithful(pair.target())
                                  ? Risk.NARROWS
                                  : Risk.ALTERS)));
    }
  }

  /** Drops the alignment of every access, on both sides, which shows that it is not the bug. */
  private void alignments() {
    if (pair.hasMemory()) {
      add(Risk.GENERALISES, () -> pair.edit(f -> Edits.map(f, AccessEdits::unaligned)));
    }
  }

  /**
   * Drops one by one the attributes, such as {@code noalias}, that a parameter has on both sides.
   */
  private void pointerAttributes() {
    for (int i = 0; i < pair.source().parameters().size(); i++) {
      int index = i;
      for (String attribute : pair.source().parameters().get(i).attributes().others()) {
        if (pair.target().parameters().get(i).attributes().others().contains(attribute)) {
          add(
              Risk.GENERALISES,
              () -> pair.edit(f -> AccessEdits.withoutAttribute(f, index, attribute)));
        }
      }
    }
  }

  private void formats() {
    for (FormatReduction plan : FormatReduction.of(pair.source(), pair.target())) {
      boolean faithful = plan.isFaithful(pair.source()) && plan.isFaithful(pair.target());
      Risk risk = faithful ? Risk.NARROWS : Risk.ALTERS;
      steps.add(() -> retyped(plan).map(narrow -> new ShrinkStep(narrow, risk)));
    }
  }

  /**
   * Drops a fast-math flag from the whole of both sides. Unlike other edits this reaches the
   * instructions that differ, since {@code fast} puts seven flags on each.
   */
  private void fastMathFlags() {
    for (Flag flag : Flag.values()) {
      if (flag.isFastMath() && (has(pair.source(), flag) || has(pair.target(), flag))) {
        UnaryOperator<IrFunction> drop = f -> Edits.map(f, i -> Edits.without(i, flag));
        add(Risk.GENERALISES, () -> pair.edit(drop));
      }
    }
  }

  private static boolean has(IrFunction function, Flag flag) {
    return function.instructions().stream().anyMatch(instruction -> instruction.has(flag));
  }

  /**
   * The type of an access or an index stays: with another, the bytes and offsets would not line up.
   */
  private Optional<Pair> retyped(Retyping change) {
    for (IrFunction side : List.of(pair.source(), pair.target())) {
      for (Instruction instruction : side.instructions()) {
        List<Type> types = new ArrayList<>(List.of(instruction.type()));
        instruction.operands().forEach(operand -> types.add(operand.type()));
        if (instruction.opcode() != Opcode.CALL
            && types.stream().anyMatch(Type::mayHoldPointer)
            && types.stream().anyMatch(type -> !change.type(type).equals(type))) {
          return Optional.empty();
        }
      }
    }
    return change
        .function(pair.source())
        .flatMap(
            source ->
                change
                    .function(pair.target())
                    .map(target -> new Pair(source, target, change.inputs(pair.inputs()))));
  }

  private void bypasses() {
    for (Instruction instruction : sharedValuesLastFirst()) {
      for (Operand operand : new LinkedHashSet<>(instruction.operands())) {
        if (operand instanceof Register
            && operand.type().equals(instruction.type())
            && !operand.equals(instruction.result())) {
          add(Risk.ALTERS, () -> pair.edit(f -> Edits.replace(f, instruction.name(), operand)));
        }
      }
    }
  }

  /** A parameter's noundef stays, since the samples that guard an edit hold no undef. */
  private void attributesAndFlags() {
    List<Declaration> inSource = Edits.withFewerAttributes(pair.source().declaration());
    List<Declaration> inTarget = Edits.withFewerAttributes(pair.target().declaration());
    for (int i = 0; i < inSource.size(); i++) {
      Declaration source = inSource.get(i);
      Declaration target = inTarget.get(i);
      if (!source.equals(pair.source().declaration())
          && !target.equals(pair.target().declaration())
          && (i < 2 || !pair.source().parameters().get(i - 2).attributes().noundef())) {
        add(
            Risk.GENERALISES,
            () ->
                new Pair(
                    pair.source().withDeclaration(source),
                    pair.target().withDeclaration(target),
                    pair.inputs()));
      }
    }
    for (Instruction instruction : pair.shared()) {
      for (Instruction edited : Edits.plainer(instruction)) {
        add(
            Risk.GENERALISES,
            () -> pair.edit(f -> Edits.map(f, i -> i.equals(instruction) ? edited : i)));
      }
    }
  }

  /** Replaces an argument by its value in the witness, unless a user would then constant-fold. */
  private void arguments() {
    List<Parameter> parameters = pair.source().parameters();
    for (int i = 0; i < parameters.size() && parameters.size() > 1; i++) {
      Register register = parameters.get(i).register();
      Constant value = pair.inputs().arguments().get(i);
      boolean folds =
          Stream.concat(
                  pair.source().instructions().stream(), pair.target().instructions().stream())
              .anyMatch(
                  user ->
                      user.operands().contains(register)
                          && ((user.opcode() == Opcode.SELECT && user.operand(0).equals(register))
                              || user.operands().stream()
                                  .allMatch(o -> o.equals(register) || o instanceof Constant)));
      if (!folds && !value.type().mayHoldPointer() && !value.hasPoison() && !value.hasUndef()) {
        add(
            Risk.NONE,
            () -> pair.edit(f -> Edits.mapOperands(f, o -> o.equals(register) ? value : o)));
      }
    }
  }

  /** Simplifies a constant wherever it occurs, if both sides have it. */
  private void constants() {
    Set<Constant> both = constants(pair.source());
    both.retainAll(constants(pair.target()));
    for (Constant constant : both) {
      Simpler.than(constant).stream()
          .filter(
              simpler -> !both.contains(simpler) && !simpler.equals(Constant.of(simpler.type(), 0)))
          .limit(MOST_SIMPLER)
          .forEach(
              simpler ->
                  add(
                      Risk.ALTERS,
                      () ->
                          pair.edit(
                              f -> Edits.mapOperands(f, o -> o.equals(constant) ? simpler : o))));
    }
  }

  private static Set<Constant> constants(IrFunction function) {
    return function.instructions().stream()
        .flatMap(instruction -> instruction.operands().stream())
        .filter(Constant.class::isInstance)
        .map(Constant.class::cast)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
