package dev.soundcheck.rewrite.internal;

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
final class Body implements Context {
  /** One operand of one instruction. */
  record Slot(Cell cell, int operand) {}

  private final IrFunction original;
  private final DominatorTree tree;
  private final Map<String, Parameter> parameters = new HashMap<>();
  private final Map<String, Cell> terminators = new HashMap<>();
  private final Map<String, Cell> firstStops = new HashMap<>();
  private final Map<String, Cell> definitions = new HashMap<>();
  private final Map<String, Set<Slot>> uses = new HashMap<>();
  private final Set<String> names = new HashSet<>();
  private final Map<String, Integer> suffixes = new HashMap<>();
  private int size;

  Body(IrFunction function) {
    original = function;
    tree = new DominatorTree(function);
    function.parameters().forEach(parameter -> parameters.put(parameter.name(), parameter));
    names.addAll(parameters.keySet());
    for (Block block : function.blocks()) {
      names.add(block.label());
      for (Instruction instruction : block.instructions()) {
        Cell cell = new Cell(block.label(), instruction);
        Cell last = terminators.put(block.label(), cell);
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

  DominatorTree tree() {
    return tree;
  }

  /** Returns the block as it was before any edit, which is enough to know its edges. */
  Block block(String label) {
    return original.block(label);
  }

  String entry() {
    return original.entry().label();
  }

  int size() {
    return size;
  }

  Cell terminator(String block) {
    return Objects.requireNonNull(terminators.get(block));
  }

  /** Returns the block's first instruction at which an execution may end. */
  @Nullable Cell firstStop(String block) {
    return firstStops.get(block);
  }

  @Nullable Cell cell(Operand operand) {
    return operand instanceof Register register ? cell(register.name()) : null;
  }

  @Nullable Cell cell(String name) {
    return definitions.get(name);
  }

  Set<Slot> uses(String name) {
    return uses.getOrDefault(name, Set.of());
  }

  boolean defines(String name) {
    return definitions.containsKey(name) || parameters.containsKey(name);
  }

  boolean isReachable(Cell cell) {
    return tree.flow().isReachable(cell.block);
  }

  List<Cell> cells(String block) {
    List<Cell> cells = new ArrayList<>();
    for (Cell cell = terminator(block); cell != null; cell = cell.previous) {
      cells.add(cell);
    }
    Collections.reverse(cells);
    return cells;
  }

  /** Returns the reachable instructions, each after those that dominate it. */
  List<Cell> reachableCells() {
    List<Cell> cells = new ArrayList<>();
    tree.flow().reversePostOrder().forEach(block -> cells.addAll(cells(block.label())));
    return cells;
  }

  Cell insert(Instruction instruction, Cell before) {
    Cell cell = new Cell(before.block, instruction);
    cell.linkBefore(before);
    register(cell);
    return cell;
  }

  /** Removes an instruction. Its uses stay, for a new instruction that has taken its name. */
  void remove(Cell cell) {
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

  void replaceUses(String name, Operand value) {
    for (Slot slot : uses(name)) {
      slot.cell().setOperand(slot.operand(), value);
      if (value instanceof Register register) {
        usesToChange(register.name()).add(slot);
      }
    }
    uses.remove(name);
  }

  IrFunction function() {
    List<Block> blocks = new ArrayList<>();
    for (Block block : original.blocks()) {
      blocks.add(
          new Block(block.label(), cells(block.label()).stream().map(Cell::instruction).toList()));
    }
    return original.withBlocks(blocks);
  }

  @Override
  public Optional<Instruction> definition(Operand operand) {
    return Optional.ofNullable(cell(operand)).map(Cell::instruction);
  }

  @Override
  public Optional<Parameter> parameter(Operand operand) {
    return Optional.ofNullable(operand instanceof Register r ? parameters.get(r.name()) : null);
  }

  @Override
  public String blockOf(Register result) {
    Cell cell = cell(result);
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
        .map(Cell::instruction)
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

  private void register(Cell cell) {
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
