package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.MathCalls;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Value numbering of two functions in one table, lane by lane. Within one function, equal numbers
 * mean equal values, poison apart. Across the two they are a guess, as phis are paired by name and
 * calls by order; the exact proof that follows a rewrite checks that guess.
 */
final class ValueNumbering {
  private final Map<List<Object>, Integer> numbers = new HashMap<>();

  /**
   * The nodes of a function.
   *
   * @param nodes all of them, each after its operands
   * @param sinks the phis, calls and terminators, with all that they read as their operands
   */
  record Graph(List<LaneNode> nodes, List<LaneNode> sinks) {}

  /**
   * Numbers the reachable instructions of a function.
   *
   * @param renumber is given each lane that a pure instruction computes, and may replace the node
   *     before any later instruction reads it
   */
  Graph graph(IrFunction function, UnaryOperator<LaneNode> renumber) {
    return new Builder(renumber).build(function);
  }

  /** Returns what an instruction does, without its flags and attributes. */
  static Object operation(Instruction instruction) {
    if (instruction.opcode() == Opcode.CALL) {
      return MathCalls.function(instruction)
          .<Object>map(function -> function)
          .orElse(instruction.call().callee().name());
    }
    Detail detail = instruction.detail();
    boolean matters = !(detail instanceof Detail.Call || detail instanceof Detail.Labels);
    return List.of(instruction.opcode(), matters ? detail : Detail.NONE);
  }

  private int number(Object... key) {
    return numbers.computeIfAbsent(List.of(key), unused -> numbers.size());
  }

  private static List<Integer> numbersOf(List<LaneNode> nodes) {
    return nodes.stream().map(LaneNode::number).toList();
  }

  private final class Builder {
    private final UnaryOperator<LaneNode> renumber;
    private final Map<String, List<LaneNode>> registers = new HashMap<>();
    private final Map<Object, Integer> occurrences = new HashMap<>();
    private final List<LaneNode> nodes = new ArrayList<>();

    Builder(UnaryOperator<LaneNode> renumber) {
      this.renumber = renumber;
    }

    Graph build(IrFunction function) {
      for (Parameter parameter : function.parameters()) {
        int identity = number("parameter", registers.size());
        Register register = new Register(parameter.name(), parameter.type());
        registers.put(parameter.name(), opaque(register, identity, null, List.of()));
      }
      Map<Integer, Instruction> sinks = new LinkedHashMap<>();
      for (Block block : new ControlFlow(function).reversePostOrder()) {
        for (Instruction written : block.instructions()) {
          Instruction instruction = MathCalls.lowered(written);
          if (instruction.opcode().isPure() || MathCalls.isMathCall(instruction)) {
            registers.put(instruction.name(), pure(instruction));
            continue;
          }
          Object kind = instruction.opcode() == Opcode.PHI ? written.name() : operation(written);
          int identity = number(instruction.opcode(), kind, occurrence(kind));
          sinks.put(identity, instruction);
          if (instruction.hasResult()) {
            registers.put(written.name(), opaque(written.result(), identity, null, List.of()));
          }
        }
      }
      List<LaneNode> ends = new ArrayList<>();
      sinks.forEach(
          (identity, sink) ->
              ends.add(new LaneNode(identity, sink.result(), -1, Type.VOID, null, allLanes(sink))));
      return new Graph(nodes, ends);
    }

    private List<LaneNode> pure(Instruction instruction) {
      List<LaneNode> first = lanes(instruction.operand(0));
      Opcode opcode = instruction.opcode();
      if (opcode == Opcode.SHUFFLE) {
        List<LaneNode> both = allLanes(instruction);
        LaneNode poison = poison(first.get(0).type());
        return instruction.indices().stream().map(i -> i < 0 ? poison : both.get(i)).toList();
      }
      if (opcode == Opcode.EXTRACT_ELEMENT || opcode == Opcode.INSERT_ELEMENT) {
        Operand index = instruction.operand(instruction.operands().size() - 1);
        if (lanes(index).get(0).constant().orElse(null) instanceof Lane.Bits bits
            && bits.unsigned().compareTo(BigInteger.valueOf(first.size())) < 0) {
          int at = bits.unsigned().intValue();
          if (opcode == Opcode.EXTRACT_ELEMENT) {
            return List.of(first.get(at));
          }
          List<LaneNode> changed = new ArrayList<>(first);
          changed.set(at, lanes(instruction.operand(1)).get(0));
          return changed;
        }
      }
      if (opcode.shape() == Shape.FLOAT_FOLD) {
        return List.of(reduction(instruction));
      }
      if (isLanewise(instruction)) {
        return lanewise(instruction);
      }
      List<LaneNode> operands = allLanes(instruction);
      int identity = number(operation(instruction), instruction.type(), numbersOf(operands));
      if (opcode == Opcode.FREEZE) {
        identity = number(identity, "freeze", occurrence(identity));
      }
      return opaque(instruction.result(), identity, instruction, operands);
    }

    private static boolean isLanewise(Instruction instruction) {
      int count = instruction.type().laneWidths().size();
      return switch (instruction.opcode().shape()) {
        case FREEZE, BITCAST, EXTRACT_ELEMENT, INSERT_ELEMENT, EXTRACT_VALUE, INSERT_VALUE -> false;
        default ->
            !(instruction.type() instanceof Type.Struct)
                && instruction.operands().stream()
                    .map(operand -> operand.type().laneWidths().size())
                    .allMatch(size -> size == count || size == 1);
      };
    }

    private List<LaneNode> lanewise(Instruction instruction) {
      List<List<LaneNode>> operands = instruction.operands().stream().map(this::lanes).toList();
      List<LaneNode> result = new ArrayList<>();
      for (int lane = 0; lane < instruction.type().laneWidths().size(); lane++) {
        int at = lane;
        List<LaneNode> read = operands.stream().map(o -> o.get(o.size() == 1 ? 0 : at)).toList();
        result.add(apply(instruction, lane, read));
      }
      return result;
    }

    private LaneNode reduction(Instruction instruction) {
      Instruction step =
          Instruction.of(instruction.opcode().underlying(), instruction.name(), instruction.type())
              .withFlags(instruction.flags());
      LaneNode total = lanes(instruction.operand(0)).get(0);
      for (Iterator<LaneNode> rest = lanes(instruction.operand(1)).iterator(); rest.hasNext(); ) {
        List<LaneNode> operands = List.of(total, rest.next());
        total = apply(step, rest.hasNext() ? -1 : 0, operands);
      }
      return total;
    }

    private LaneNode apply(Instruction instruction, int lane, List<LaneNode> operands) {
      Type type = Type.scalarOf(instruction.type());
      LaneNode node = new LaneNode(0, instruction.result(), lane, type, instruction, operands);
      List<Integer> read = numbersOf(operands);
      node =
          node.withNumber(
              node.isNegation()
                  ? number(Opcode.FNEG, read.get(read.size() - 1))
                  : number(
                      operation(instruction),
                      type,
                      node.opcode().isCommutative() ? read.stream().sorted().toList() : read));
      if (node.isFence() && operands.get(0).isFence()) {
        node = node.withNumber(operands.get(0).number());
      }
      node = lane < 0 ? node : renumber.apply(node);
      nodes.add(node);
      return node;
    }

    private int occurrence(Object kind) {
      return occurrences.merge(kind, 1, Integer::sum);
    }

    private List<LaneNode> opaque(
        Register holder, int identity, @Nullable Instruction instruction, List<LaneNode> operands) {
      List<LaneNode> lanes = new ArrayList<>();
      for (Type type : Type.laneTypes(holder.type())) {
        int lane = lanes.size();
        lanes.add(
            new LaneNode(number(identity, type, lane), holder, lane, type, instruction, operands));
      }
      nodes.addAll(lanes);
      return lanes;
    }

    private LaneNode poison(Type type) {
      return lanes(Constant.poison(type)).get(0);
    }

    private List<LaneNode> allLanes(Instruction instruction) {
      return instruction.operands().stream().flatMap(operand -> lanes(operand).stream()).toList();
    }

    /** An operand that a phi takes from an unreachable block has no lanes. */
    private List<LaneNode> lanes(Operand operand) {
      if (!(operand instanceof Constant constant)) {
        return operand instanceof Register register
            ? registers.getOrDefault(register.name(), List.of())
            : List.of();
      }
      List<LaneNode> lanes = new ArrayList<>();
      for (Type type : Type.laneTypes(constant.type())) {
        int lane = lanes.size();
        int number = number(type, constant.lanes().get(lane));
        lanes.add(new LaneNode(number, constant, lane, type, null, List.of()));
      }
      nodes.addAll(lanes);
      return lanes;
    }
  }
}
