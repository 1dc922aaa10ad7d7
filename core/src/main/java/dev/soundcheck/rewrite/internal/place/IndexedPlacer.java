package dev.soundcheck.rewrite.internal.place;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.Effects;
import dev.soundcheck.rewrite.internal.edit.InstructionNode;
import dev.soundcheck.rewrite.internal.edit.MutableFunction;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Answers in terms of indices, for a function that does not change. */
final class IndexedPlacer implements Placer {
  private final MutableFunction body;
  private final Map<InsertionPoint, InstructionNode> cells = new HashMap<>();
  private final Map<InstructionNode, InsertionPoint> points = new HashMap<>();

  IndexedPlacer(IrFunction function) {
    body = new MutableFunction(function);
    for (Block block : function.blocks()) {
      int index = 0;
      for (InstructionNode cell : body.cells(block.label())) {
        InsertionPoint point = new InsertionPoint(block.label(), index++);
        cells.put(point, cell);
        points.put(cell, point);
      }
    }
  }

  @Override
  public Placement place(List<Instruction> instructions, List<Use> uses) {
    Map<String, List<InstructionNode>> needs = new HashMap<>();
    for (Instruction instruction : instructions) {
      if (!Effects.isPure(instruction)) {
        throw new IllegalArgumentException(instruction.result() + " is not pure");
      }
      if (body.defines(instruction.name())
          || needs.put(instruction.name(), new ArrayList<>()) != null) {
        throw new IllegalArgumentException(instruction.result() + " is defined twice");
      }
    }
    for (Use use : uses) {
      List<InstructionNode> list = needs.get(use.value());
      if (list == null) {
        throw new IllegalArgumentException(Names.local(use.value()) + " is not a new instruction");
      }
      InstructionNode need = need(use);
      if (body.isReachable(need)) {
        list.add(need);
      }
    }
    List<Instruction> sorted = operandsFirst(instructions, needs.keySet());
    if (sorted.size() < instructions.size()) {
      return new Placement.Impossible("the new instructions read each other in a cycle");
    }
    try {
      Map<String, InstructionNode> places = GlobalCodeMotion.place(body, sorted, needs);
      Map<String, InsertionPoint> found = new LinkedHashMap<>();
      sorted.forEach(i -> found.put(i.name(), points.get(places.get(i.name()))));
      return new Placement.Found(found);
    } catch (GlobalCodeMotion.NoPlace e) {
      return new Placement.Impossible(String.valueOf(e.getMessage()));
    }
  }

  /** A phi reads its operand on the way out of the predecessor, not in its own block. */
  private InstructionNode need(Use use) {
    InstructionNode user = cells.get(use.user());
    if (user == null
        || use.operand() < 0
        || use.operand() >= user.instruction().operands().size()) {
      throw new IllegalArgumentException(
          "there is no operand " + use.operand() + " at " + use.user());
    }
    return user.opcode() == Opcode.PHI
        ? body.terminator(user.instruction().labels().get(use.operand()))
        : user;
  }

  private List<Instruction> operandsFirst(List<Instruction> instructions, Set<String> fresh) {
    Map<String, Integer> waiting = new HashMap<>();
    Map<String, List<Instruction>> readers = new HashMap<>();
    List<Instruction> sorted = new ArrayList<>();
    for (Instruction instruction : instructions) {
      for (Operand operand : instruction.operands()) {
        if (operand instanceof Register register && fresh.contains(register.name())) {
          waiting.merge(instruction.name(), 1, Integer::sum);
          readers.computeIfAbsent(register.name(), name -> new ArrayList<>()).add(instruction);
        } else if (operand instanceof Register register && !body.defines(register.name())) {
          throw new IllegalArgumentException(register + " is not defined");
        }
      }
      if (!waiting.containsKey(instruction.name())) {
        sorted.add(instruction);
      }
    }
    for (int i = 0; i < sorted.size(); i++) {
      for (Instruction reader : readers.getOrDefault(sorted.get(i).name(), List.of())) {
        if (waiting.merge(reader.name(), -1, Integer::sum) == 0) {
          sorted.add(reader);
        }
      }
    }
    return sorted;
  }
}
