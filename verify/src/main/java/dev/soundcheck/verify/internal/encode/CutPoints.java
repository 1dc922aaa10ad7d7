package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Register;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The blocks that break every cycle of a function, and the registers that are live at each. */
public final class CutPoints {
  private final IrFunction function;
  private final ControlFlow flow;
  private final Map<String, Integer> ranks = new HashMap<>();
  private final Map<String, Set<Register>> live = new LinkedHashMap<>();

  /** Cuts at the target of each retreating edge, which for a natural loop is its header. */
  public CutPoints(IrFunction function) {
    this.function = function;
    this.flow = new ControlFlow(function);
    for (Block block : flow.reversePostOrder()) {
      ranks.put(block.label(), ranks.size());
      if (flow.predecessors(block.label()).stream()
          .anyMatch(from -> flow.isRetreating(from, block.label()))) {
        live.put(
            block.label(),
            new LinkedHashSet<>(block.phis().stream().map(Instruction::result).toList()));
      }
    }
    if (!live.isEmpty()) {
      findLive();
    }
  }

  public IrFunction function() {
    return function;
  }

  public ControlFlow controlFlow() {
    return flow;
  }

  /** Returns the cut points in reverse post-order; none if the function has no cycle. */
  public Set<String> labels() {
    return Collections.unmodifiableSet(live.keySet());
  }

  /** Returns a cut point's phis, and then each earlier register that may still be read. */
  public List<Register> liveAt(String label) {
    return List.copyOf(Objects.requireNonNull(live.get(label)));
  }

  /** Returns a reachable block's position in reverse post-order. */
  public int rank(String label) {
    return Objects.requireNonNull(ranks.get(label));
  }

  /** Walks back from each use to the definition. */
  private void findLive() {
    Map<String, String> definedIn = new HashMap<>();
    Map<Register, List<String>> usedIn = new LinkedHashMap<>();
    for (Block block : flow.reversePostOrder()) {
      for (Instruction instruction : block.instructions()) {
        definedIn.put(instruction.name(), block.label());
        for (int i = 0; i < instruction.operands().size(); i++) {
          if (instruction.operand(i) instanceof Register register && register.type().isModelled()) {
            String at =
                instruction.opcode() == Opcode.PHI ? instruction.labels().get(i) : block.label();
            usedIn.computeIfAbsent(register, unused -> new ArrayList<>()).add(at);
          }
        }
      }
    }
    usedIn.forEach(
        (register, uses) -> {
          Set<String> seen = new HashSet<>();
          seen.add(definedIn.getOrDefault(register.name(), function.entry().label()));
          Deque<String> work = new ArrayDeque<>(uses);
          while (!work.isEmpty()) {
            String label = work.pop();
            if (flow.isReachable(label) && seen.add(label)) {
              Set<Register> here = live.get(label);
              if (here != null) {
                here.add(register);
              }
              work.addAll(flow.predecessors(label));
            }
          }
        });
  }
}
