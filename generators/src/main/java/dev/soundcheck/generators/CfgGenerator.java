package dev.soundcheck.generators;

import dev.soundcheck.generators.FunctionBuilder.PendingBlock;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Makes a function by drawing its control-flow graph, and then the values that its blocks need. */
final class CfgGenerator {
  /** Which edges may lead back. */
  enum Cycles {
    NONE,
    /** Only those to a dominator. */
    NATURAL,
    ANY
  }

  private final ExpressionGenerator values;
  private final Dice dice;
  private final FunctionBuilder builder;
  private final List<List<Integer>> successors = new ArrayList<>();
  private final List<PendingBlock> places = new ArrayList<>();
  private final Deque<Runnable> unfilledPhis = new ArrayDeque<>();
  private final Map<Integer, Operand> counters = new HashMap<>();
  private final Type counterType;
  private int phisLeft;

  CfgGenerator(Random random, Profile profile) {
    values = new ExpressionGenerator(random, profile);
    dice = values.dice;
    builder = values.builder;
    counterType = values.pool.scalar();
    phisLeft = dice.between(1, 4);
  }

  IrFunction generate(Cycles cycles) {
    int size = values.size();
    drawForwardEdges(dice.between(3, 4 + Math.min(size / 2, 12)));
    for (int i = cycles == Cycles.NONE ? 0 : dice.between(1, 2); i > 0; i--) {
      drawBackEdge(cycles);
    }
    ControlFlow flow = flow();
    places.add(builder.current());
    for (int block = 1; block < successors.size(); block++) {
      // Forward edges alone reach every block, so a block's dominators come before it.
      int dominator = Integer.parseInt(flow.immediateDominator("" + block).orElseThrow());
      places.add(builder.place("b", places.get(dominator)));
    }
    values.mergeWith(this::merge);
    Type type = values.resultType();
    for (int block = 0; block < places.size(); block++) {
      builder.moveTo(places.get(block));
      values.maybeEffect(8);
      end(block, type, Math.max(1, size / 2));
    }
    while (!unfilledPhis.isEmpty()) {
      unfilledPhis.remove().run();
    }
    return values.finish(type);
  }

  private void drawForwardEdges(int count) {
    int most = values.profile.has(Opcode.SWITCH) && counterType.width() > 1 ? 3 : 2;
    for (int block = 0; block < count; block++) {
      successors.add(new ArrayList<>());
      if (block > 0) {
        int from = dice.between(Math.max(0, block - 2), block - 1);
        successors.get(successors.get(from).size() < 2 ? from : block - 1).add(block);
      }
    }
    for (int block = 0; block < count - 1; block++) {
      List<Integer> targets = successors.get(block);
      int to = dice.between(block + 1, count - 1);
      int chance = targets.isEmpty() ? 80 : targets.size() == 1 ? 50 : 30;
      if (targets.size() < most && !targets.contains(to) && dice.percent(chance)) {
        targets.add(to);
      }
    }
  }

  /** Adds a back edge to a block with one successor, so that the loop has an exit. */
  private void drawBackEdge(Cycles cycles) {
    ControlFlow flow = flow();
    List<int[]> natural = new ArrayList<>();
    List<int[]> irreducible = new ArrayList<>();
    for (int from = 1; from < successors.size(); from++) {
      for (int to = 1; to <= from && successors.get(from).size() == 1; to++) {
        if (flow.dominates("" + to, "" + from)) {
          natural.add(new int[] {from, to});
        } else if (reaches(to, from)) {
          irreducible.add(new int[] {from, to});
        }
      }
    }
    List<int[]> edges = cycles == Cycles.ANY && !irreducible.isEmpty() ? irreducible : natural;
    if (!edges.isEmpty()) {
      int[] edge = dice.pick(edges);
      successors.get(edge[0]).add(edge[1]);
    }
  }

  private boolean reaches(int from, int to) {
    BitSet reached = new BitSet();
    reached.set(from);
    for (int block = from; block < to; block++) {
      if (reached.get(block)) {
        successors.get(block).forEach(reached::set);
      }
    }
    return reached.get(to);
  }

  private ControlFlow flow() {
    List<Block> blocks = new ArrayList<>();
    for (List<Integer> targets : successors) {
      Detail labels = new Detail.Labels(targets.stream().map(String::valueOf).toList());
      Instruction end = Instruction.of(Opcode.SWITCH, "", Type.VOID).withDetail(labels);
      blocks.add(new Block("" + blocks.size(), List.of(end)));
    }
    return new ControlFlow(new IrFunction(Declaration.of("f", Type.VOID, List.of()), blocks));
  }

  private List<Integer> predecessors(int block) {
    return IntStream.range(0, successors.size())
        .filter(from -> successors.get(from).contains(block))
        .boxed()
        .toList();
  }

  private boolean isLatch(int block) {
    return successors.get(block).stream().anyMatch(to -> to <= block);
  }

  private void end(int block, Type type, int budget) {
    List<PendingBlock> targets = successors.get(block).stream().map(places::get).toList();
    if (targets.isEmpty()) {
      exit(type, budget, block == places.size() - 1);
    } else if (targets.size() == 1) {
      builder.jump(targets.get(0));
    } else if (isLatch(block) && dice.percent(85)) {
      Operand bound =
          dice.percent(50)
              ? Constant.of(counterType, dice.between(1, 7))
              : values.variable(counterType);
      Operand again = builder.compare(Comparison.ULT, counterAfter(block), bound);
      builder.branch(again, targets.get(1), targets.get(0));
    } else if (targets.size() == 2) {
      List<PendingBlock> order = dice.shuffled(targets);
      builder.branch(values.condition(dice.between(0, 2)), order.get(0), order.get(1));
    } else {
      BigInteger first = values.pool.number(counterType.width());
      List<Operand> operands =
          List.of(
              values.value(counterType, dice.between(0, 1)),
              Constant.of(counterType, first),
              Constant.of(counterType, first.add(BigInteger.valueOf(dice.between(1, 3)))));
      builder.end(Opcode.SWITCH, operands, dice.shuffled(targets));
    }
  }

  private void exit(Type type, int budget, boolean last) {
    if (last || !values.profile.has(Opcode.UNREACHABLE) || dice.percent(75)) {
      builder.leave(values.value(type, last ? budget : dice.between(0, 1)));
      return;
    }
    if (values.profile.has(Opcode.TRAP) && dice.percent(50)) {
      builder.add(Opcode.TRAP, Type.VOID);
    }
    builder.end(Opcode.UNREACHABLE, List.of(), List.of());
  }

  /** Returns how many latches have run when {@code block} ends. */
  private Operand counterAfter(int block) {
    Operand counter = counters.get(block);
    if (counter != null) {
      return counter;
    }
    List<Integer> from = predecessors(block);
    if (from.size() > 1) {
      counter = phi(block, counterType, (phi, predecessor) -> counterAfter(predecessor));
    } else {
      counter = from.isEmpty() ? Constant.of(counterType, 0) : counterAfter(from.get(0));
    }
    if (isLatch(block)) {
      PendingBlock before = builder.current();
      builder.moveTo(places.get(block));
      counter = step(Opcode.ADD, counter, Constant.of(counterType, 1));
      builder.moveTo(before);
    }
    counters.put(block, counter);
    return counter;
  }

  private Operand step(Opcode opcode, Operand from, Operand by) {
    Instruction step = Instruction.of(opcode, "", from.type(), from, by);
    return builder.add(step.withFlags(values.flags(step)));
  }

  /** Offers a new phi in some join that dominates the current block. */
  private Optional<Operand> merge(Type type) {
    List<Integer> joins =
        builder.current().dominators().stream()
            .map(places::indexOf)
            .filter(block -> predecessors(block).size() > 1)
            .toList();
    if (joins.isEmpty() || phisLeft == 0 || dice.percent(35)) {
      return Optional.empty();
    }
    phisLeft--;
    int join = dice.pick(joins);
    return Optional.of(phi(join, type, (phi, from) -> incoming(phi, join, from)));
  }

  private Operand incoming(Register phi, int join, int from) {
    Type type = phi.type();
    if (type.equals(Type.POINTER)) {
      return values.variable(type);
    }
    boolean inScope = places.get(from).dominators().contains(places.get(join));
    Opcode opcode =
        dice.pick(
            Floats.occurIn(type)
                ? List.of(Opcode.FADD, Opcode.FSUB, Opcode.FMUL)
                : List.of(Opcode.ADD, Opcode.ADD, Opcode.SUB, Opcode.MUL, Opcode.XOR));
    if (inScope
        && !(type instanceof Type.Struct)
        && values.profile.has(opcode)
        && dice.percent(50)) {
      return step(
          opcode, phi, dice.percent(60) ? values.pool.constant(type) : values.variable(type));
    }
    return dice.percent(30) ? values.pool.constant(type) : values.value(type, dice.between(0, 2));
  }

  /** Adds a phi, whose operands are made later, since they may depend on the phi itself. */
  private Operand phi(int block, Type type, BiFunction<Register, Integer, Operand> incoming) {
    Register phi =
        builder.phi(places.get(block), type, values.flags(Instruction.of(Opcode.PHI, "", type)));
    for (int from : predecessors(block)) {
      unfilledPhis.add(
          () -> {
            builder.moveTo(places.get(from));
            builder.incoming(places.get(block), phi, places.get(from), incoming.apply(phi, from));
          });
    }
    return phi;
  }
}
