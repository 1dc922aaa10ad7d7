package dev.soundcheck.analysis;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.ir.internal.LoopForest;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where each register of a function's reachable part is defined. */
final class Definitions {
  /** An instruction and its place among all that are reachable, in reverse post-order. */
  record Site(Instruction instruction, String block, int number) {}

  private final LoopForest loops;
  private final List<Site> sites = new ArrayList<>();
  private final Map<String, Site> byName = new HashMap<>();
  private final Map<String, List<Site>> byBlock = new HashMap<>();
  private final List<Block> treeOrder = new ArrayList<>();
  private final Map<String, List<String>> firstAndLastLatches = new HashMap<>();

  Definitions(IrFunction function) {
    loops = new LoopForest(function);
    Map<String, List<Block>> children = new HashMap<>();
    for (Block block : flow().reversePostOrder()) {
      List<Site> own = new ArrayList<>();
      for (Instruction instruction : block.instructions()) {
        Site site = new Site(instruction, block.label(), sites.size());
        sites.add(site);
        own.add(site);
        if (instruction.hasResult()) {
          byName.put(instruction.name(), site);
        }
      }
      byBlock.put(block.label(), own);
      flow()
          .immediateDominator(block.label())
          .ifPresent(parent -> children.computeIfAbsent(parent, p -> new ArrayList<>()).add(block));
    }
    Map<String, Integer> preorderIndex = new HashMap<>();
    Deque<Block> work = new ArrayDeque<>(List.of(function.entry()));
    while (!work.isEmpty()) {
      Block block = work.pop();
      preorderIndex.put(block.label(), treeOrder.size());
      treeOrder.add(block);
      List<Block> below = children.getOrDefault(block.label(), List.of());
      for (int i = below.size() - 1; i >= 0; i--) {
        work.push(below.get(i));
      }
    }
    Comparator<String> byPreorder =
        Comparator.comparing(label -> preorderIndex.getOrDefault(label, 0));
    for (Loop loop : loops.loops()) {
      firstAndLastLatches.put(
          loop.header(),
          List.of(
              Collections.min(loop.latches(), byPreorder),
              Collections.max(loop.latches(), byPreorder)));
    }
  }

  /** Returns the unsigned value of a scalar constant that is neither undef nor poison. */
  static Optional<BigInteger> number(Operand operand) {
    return operand instanceof Constant constant
            && constant.type() instanceof Type.Int
            && constant.lanes().get(0) instanceof Lane.Bits bits
        ? Optional.of(bits.unsigned())
        : Optional.empty();
  }

  static boolean isInteger(Operand operand) {
    return operand.type() instanceof Type.Int;
  }

  LoopForest loops() {
    return loops;
  }

  ControlFlow flow() {
    return loops.controlFlow();
  }

  /** Returns the blocks in preorder of the dominator tree, with siblings in reverse post-order. */
  List<Block> treeOrder() {
    return treeOrder;
  }

  List<Site> sites() {
    return sites;
  }

  List<Site> sites(String block) {
    return byBlock.getOrDefault(block, List.of());
  }

  /** Returns where an operand is computed; nowhere for a constant or a parameter. */
  Optional<Site> site(Operand operand) {
    return operand instanceof Register register
        ? Optional.ofNullable(byName.get(register.name()))
        : Optional.empty();
  }

  /** Returns the block that computes a register, or the entry for a parameter. */
  String block(Register register) {
    return site(register).map(Site::block).orElse(treeOrder.get(0).label());
  }

  /**
   * Returns the instruction that defines {@code operand}, if its result and operands are all scalar
   * integers. For an {@code extractvalue} of an overflow intrinsic, returns the plain operation for
   * field 0 and the intrinsic itself for the overflow bit.
   */
  Optional<Instruction> operation(Operand operand) {
    Instruction instruction = site(operand).map(Site::instruction).orElse(null);
    if (instruction == null || !isInteger(operand)) {
      return Optional.empty();
    }
    if (instruction.opcode() == Opcode.EXTRACT_VALUE) {
      return site(instruction.operand(0))
          .map(Site::instruction)
          .filter(source -> source.opcode().shape() == Shape.WITH_OVERFLOW)
          .map(
              source ->
                  instruction.indices().get(0) == 1
                      ? source
                      : Instruction.of(
                          source.opcode().underlying(),
                          instruction.name(),
                          instruction.type(),
                          source.operand(0),
                          source.operand(1)));
    }
    boolean computes =
        switch (instruction.opcode().shape()) {
          case UNARY, BINARY, TERNARY, COMPARE, THREE_WAY, EXTEND, TRUNCATE, BITCAST, SELECT ->
              true;
          default -> false;
        };
    return computes && instruction.operands().stream().allMatch(Definitions::isInteger)
        ? Optional.of(instruction)
        : Optional.empty();
  }

  boolean isInvariant(Operand operand, Loop loop) {
    return site(operand).map(site -> !loop.contains(site.block())).orElse(true);
  }

  /**
   * Returns whether {@code block} dominates every latch of the loop. A subtree of the dominator
   * tree is contiguous in preorder, so it is enough to check the first and the last latch in
   * preorder.
   */
  boolean dominatesLatches(String block, Loop loop) {
    return firstAndLastLatches.getOrDefault(loop.header(), loop.latches()).stream()
        .allMatch(latch -> flow().dominates(block, latch));
  }
}
