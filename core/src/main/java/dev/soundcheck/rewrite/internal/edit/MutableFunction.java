package dev.soundcheck.rewrite.internal.edit;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.Effects;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A function being edited. Its blocks and edges stay; each edit costs only what it touches. */
public final class MutableFunction implements RewriteContext {
  /** One operand of one instruction. */
  public record Slot(InstructionNode cell, int operand) {}

  private final IrFunction original;
  private final DominatorTree tree;
  private final Map<String, Parameter> parameters = new HashMap<>();
  private final Map<String, InstructionNode> terminators = new HashMap<>();
  private final Map<String, InstructionNode> firstStops = new HashMap<>();
  private final Map<String, InstructionNode> definitions = new HashMap<>();
  private final Map<String, Set<Slot>> uses = new HashMap<>();
  private final Set<String> names = new HashSet<>();
  private final Map<String, Integer> suffixes = new HashMap<>();
  private int size;

  public MutableFunction(IrFunction function) {
    original = function;
    tree = new DominatorTree(function);
    function.parameters().forEach(parameter -> parameters.put(parameter.name(), parameter));
    names.addAll(parameters.keySet());
    for (Block block : function.blocks()) {
      names.add(block.label());
      for (Instruction instruction : block.instructions()) {
        InstructionNode cell = new InstructionNode(block.label(), instruction);
        InstructionNode last = terminators.put(block.label(), cell);
        if (last != null) {
          cell.linkAfter(last);
        }
        if (Effects.mayStop(instruction)) {
          firstStops.putIfAbsent(block.label(), cell);
        }
        register(cell);
      }
    }
  }

  public DominatorTree tree() {
    return tree;
  }

  /** Returns the block as it was before any edit, which is enough to know its edges. */
  public Block block(String label) {
    return original.block(label);
  }

  public String entry() {
    return original.entry().label();
  }

  public int size() {
    return size;
  }

  public InstructionNode terminator(String block) {
    return Objects.requireNonNull(terminators.get(block));
  }

  /** Returns the block's first instruction at which an execution may end. */
  public @Nullable InstructionNode firstStop(String block) {
    return firstStops.get(block);
  }

  public @Nullable InstructionNode cell(Operand operand) {
    return operand instanceof Register register ? cell(register.name()) : null;
  }

  public @Nullable InstructionNode cell(String name) {
    return definitions.get(name);
  }

  public Set<Slot> uses(String name) {
    return uses.getOrDefault(name, Set.of());
  }

  public boolean defines(String name) {
    return definitions.containsKey(name) || parameters.containsKey(name);
  }

  public boolean isReachable(InstructionNode cell) {
    return tree.flow().isReachable(cell.block);
  }

  public List<InstructionNode> cells(String block) {
    List<InstructionNode> cells = new ArrayList<>();
    for (InstructionNode cell = terminator(block); cell != null; cell = cell.previous) {
      cells.add(cell);
    }
    Collections.reverse(cells);
    return cells;
  }

  /** Returns the reachable instructions, each after those that dominate it. */
  public List<InstructionNode> reachableCells() {
    List<InstructionNode> cells = new ArrayList<>();
    tree.flow().reversePostOrder().forEach(block -> cells.addAll(cells(block.label())));
    return cells;
  }

  public InstructionNode insert(Instruction instruction, InstructionNode before) {
    InstructionNode cell = new InstructionNode(before.block, instruction);
    cell.linkBefore(before);
    register(cell);
    return cell;
  }

  /** Removes an instruction. Its uses stay, for a new instruction that has taken its name. */
  public void remove(InstructionNode cell) {
    Instruction instruction = cell.instruction();
    cell.unlink();
    size--;
    definitions.remove(instruction.name(), cell);
    for (int i = 0; i < instruction.operands().size(); i++) {
      if (instruction.operand(i) instanceof Register register) {
        usesToChange(register.name()).remove(new Slot(cell, i));
      }
    }
  }

  public void replaceUses(String name, Operand value) {
    for (Slot slot : uses(name)) {
      slot.cell().setOperand(slot.operand(), value);
      if (value instanceof Register register) {
        usesToChange(register.name()).add(slot);
      }
    }
    uses.remove(name);
  }

  public IrFunction function() {
    List<Block> blocks = new ArrayList<>();
    for (Block block : original.blocks()) {
      blocks.add(
          new Block(
              block.label(),
              cells(block.label()).stream().map(InstructionNode::instruction).toList()));
    }
    return original.withBlocks(blocks);
  }

  @Override
  public Optional<Instruction> definition(Operand operand) {
    return Optional.ofNullable(cell(operand)).map(InstructionNode::instruction);
  }

  @Override
  public Optional<Parameter> parameter(Operand operand) {
    return Optional.ofNullable(operand instanceof Register r ? parameters.get(r.name()) : null);
  }

  @Override
  public String blockOf(Register result) {
    InstructionNode cell = cell(result);
    if (cell == null) {
      throw new IllegalArgumentException("no instruction defines " + result);
    }
    return cell.block;
  }

  @Override
  public int useCount(Register register) {
    return uses(register.name()).size();
  }

  @Override
  public List<Instruction> users(Register register) {
    return uses(register.name()).stream()
        .map(Slot::cell)
        .filter(this::isReachable)
        .map(InstructionNode::instruction)
        .toList();
  }

  @Override
  public String freshName(String hint) {
    // LLVM would take a name that starts with a digit for a number.
    String stem = hint.isEmpty() || Character.isDigit(hint.charAt(0)) ? "t" + hint : hint;
    String name = stem;
    while (!names.add(name)) {
      name = stem + "." + suffixes.merge(stem, 1, Integer::sum);
    }
    return name;
  }

  private void register(InstructionNode cell) {
    Instruction instruction = cell.instruction();
    size++;
    if (instruction.hasResult()) {
      definitions.put(instruction.name(), cell);
      names.add(instruction.name());
    }
    for (int i = 0; i < instruction.operands().size(); i++) {
      if (instruction.operand(i) instanceof Register register) {
        usesToChange(register.name()).add(new Slot(cell, i));
      }
    }
  }

  private Set<Slot> usesToChange(String name) {
    return uses.computeIfAbsent(name, unused -> new LinkedHashSet<>(2));
  }
}
