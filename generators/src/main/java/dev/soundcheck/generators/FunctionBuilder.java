package dev.soundcheck.generators;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A function under construction. Instructions are only appended to blocks, so every value already
 * in a block or in its dominators is in scope for the next instruction.
 */
final class FunctionBuilder {
  private final List<Parameter> parameters = new ArrayList<>();
  private final List<PendingBlock> places = new ArrayList<>();
  private PendingBlock current = place("entry", null);
  private int names;

  /** A block under construction. */
  static final class PendingBlock {
    final String label;
    private final List<Instruction> phis = new ArrayList<>();
    private final List<Instruction> body = new ArrayList<>();
    private final @Nullable PendingBlock dominator;
    private Instruction terminator = Instruction.of(Opcode.UNREACHABLE, "", Type.VOID);

    private PendingBlock(String label, @Nullable PendingBlock dominator) {
      this.label = label;
      this.dominator = dominator;
    }

    /** Returns this block and those known to dominate it, nearest first. */
    List<PendingBlock> dominators() {
      List<PendingBlock> chain = new ArrayList<>();
      for (PendingBlock place = this; place != null; place = place.dominator) {
        chain.add(place);
      }
      return chain;
    }
  }

  /** Adds a block, labelled {@code stem} and its position. {@code dominator} must dominate it. */
  PendingBlock place(String stem, @Nullable PendingBlock dominator) {
    PendingBlock place =
        new PendingBlock(places.isEmpty() ? stem : stem + places.size(), dominator);
    places.add(place);
    return place;
  }

  PendingBlock current() {
    return current;
  }

  void moveTo(PendingBlock place) {
    current = place;
  }

  int parameterCount() {
    return parameters.size();
  }

  Register parameter(Type type, ValueAttributes attributes) {
    Parameter parameter = new Parameter("a" + parameters.size(), type, attributes);
    parameters.add(parameter);
    return parameter.register();
  }

  /** Returns the registers that the next instruction may read. */
  List<Register> scope() {
    List<Register> scope = new ArrayList<>();
    parameters.forEach(parameter -> scope.add(parameter.register()));
    for (PendingBlock place : current.dominators()) {
      Stream.concat(place.phis.stream(), place.body.stream())
          .filter(Instruction::hasResult)
          .forEach(instruction -> scope.add(instruction.result()));
    }
    return scope;
  }

  /** Names {@code instruction}, and adds it to the current block. */
  Register add(Instruction instruction) {
    Instruction named =
        instruction.withName(instruction.type().equals(Type.VOID) ? "" : "v" + names++);
    current.body.add(named);
    return named.result();
  }

  Register add(Opcode opcode, Type type, Operand... operands) {
    return add(Instruction.of(opcode, "", type, operands));
  }

  Register compare(Comparison comparison, Operand left, Operand right) {
    return add(
        Instruction.of(Opcode.ICMP, "", Type.like(left.type(), 1), left, right)
            .withDetail(comparison));
  }

  /** Adds a phi with no incoming value yet. */
  Register phi(PendingBlock place, Type type) {
    return phi(place, type, Set.of());
  }

  Register phi(PendingBlock place, Type type, Set<Flag> flags) {
    Instruction phi =
        Instruction.of(Opcode.PHI, "p" + names++, type)
            .withFlags(flags)
            .withDetail(new Detail.Labels(List.of()));
    place.phis.add(phi);
    return phi.result();
  }

  void incoming(PendingBlock place, Register phi, PendingBlock from, Operand value) {
    place.phis.replaceAll(
        old ->
            old.name().equals(phi.name())
                ? old.withOperands(plus(old.operands(), value))
                    .withDetail(new Detail.Labels(plus(old.labels(), from.label)))
                : old);
  }

  private static <T> List<T> plus(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }

  /** Ends the current block. */
  void end(Opcode opcode, List<Operand> operands, List<PendingBlock> successors) {
    Instruction terminator = Instruction.of(opcode, "", Type.VOID).withOperands(operands);
    List<String> labels = successors.stream().map(place -> place.label).toList();
    current.terminator =
        labels.isEmpty() ? terminator : terminator.withDetail(new Detail.Labels(labels));
  }

  void jump(PendingBlock to) {
    end(Opcode.BR, List.of(), List.of(to));
  }

  void branch(Operand condition, PendingBlock ifTrue, PendingBlock ifFalse) {
    end(Opcode.BR, List.of(condition), List.of(ifTrue, ifFalse));
  }

  void leave(Operand result) {
    end(Opcode.RET, List.of(result), List.of());
  }

  /** Returns the function, without dead instructions and unused parameters. */
  IrFunction finish(Type returnType) {
    List<Block> blocks = new ArrayList<>();
    for (PendingBlock place : places) {
      List<Instruction> all = new ArrayList<>(place.phis);
      all.addAll(place.body);
      all.add(place.terminator);
      blocks.add(new Block(place.label, all));
    }
    return Liveness.prune(new IrFunction(Declaration.of("f", returnType, parameters), blocks));
  }
}
