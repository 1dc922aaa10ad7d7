package dev.soundcheck.verify.internal.claim.acceleration;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.ir.internal.LoopForest;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.verify.internal.claim.refinement.calls.KnownFunctions;
import dev.soundcheck.verify.internal.encode.CutPoints;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A natural loop whose iterations can be skipped. They change nothing but integer registers, and
 * each call among them has side effects, so that its reply is tied to no other.
 *
 * @param inert the function's {@link InertPhis}
 */
public record AcceleratedLoop(CutPoints cuts, LoopForest forest, Loop loop, Set<String> inert) {
  /** Returns a function's such loops, by header. */
  public static Map<String, AcceleratedLoop> in(IrFunction function) {
    LoopForest forest = new LoopForest(function);
    Map<String, AcceleratedLoop> loops = new LinkedHashMap<>();
    List<Loop> suitable = forest.loops().stream().filter(loop -> suits(function, loop)).toList();
    if (forest.isReducible() && !suitable.isEmpty()) {
      CutPoints cuts = new CutPoints(function);
      Set<String> inert = InertPhis.in(function);
      suitable.forEach(
          loop -> loops.put(loop.header(), new AcceleratedLoop(cuts, forest, loop, inert)));
    }
    return loops;
  }

  public String header() {
    return loop.header();
  }

  List<Instruction> phis() {
    return cuts.function().block(header()).phis();
  }

  /** Returns a number of bits such that each closed form repeats after two to that power. */
  int periodBits() {
    return 1
        + phis().stream()
            .flatMap(phi -> phi.type().laneWidths().stream())
            .reduce(Short.SIZE, Math::max);
  }

  private static boolean suits(IrFunction function, Loop loop) {
    // The phis of an exit are encoded with the edge that leads there.
    return loop.blocks().stream()
            .flatMap(label -> function.block(label).instructions().stream())
            .allMatch(instruction -> suits(function, instruction))
        && loop.exits().stream()
            .flatMap(
                exit ->
                    function.block(exit.to()).phis().stream().map(phi -> phi.incoming(exit.from())))
            .allMatch(value -> value instanceof Register || value instanceof Constant);
  }

  private static boolean suits(IrFunction function, Instruction instruction) {
    boolean integers =
        Stream.concat(
                Stream.of(instruction.type()), instruction.operands().stream().map(Operand::type))
            .noneMatch(type -> type.mayHoldPointer() || Floats.occurIn(type));
    return integers
        && MemoryCall.of(instruction).isEmpty()
        && instruction.operands().stream()
            .allMatch(operand -> operand instanceof Register || operand instanceof Constant)
        && (!CallAccess.callsUnknown(instruction) || hasSideEffects(function, instruction));
  }

  /** The caller's own attributes bind a callee too. */
  private static boolean hasSideEffects(IrFunction function, Instruction call) {
    FunctionAttributes own = function.declaration().attributes();
    return !call.call().isPure()
        && !own.has(FunctionAttribute.SPECULATABLE)
        && !KnownFunctions.mayMatter(call, function)
        && call.call()
            .memory()
            .intersect(own.memory())
            .with(MemoryEffects.Location.ARGMEM, MemoryEffects.Access.NONE)
            .mayWrite();
  }
}
