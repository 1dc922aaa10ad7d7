package dev.soundcheck.verify.internal.claim.value.scope;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.ir.internal.LoopForest;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A function, with indexes of its definitions and loops. */
public final class Scope {
  private final IrFunction function;
  private final LoopForest forest;
  private final DataLayout layout;
  private final Map<String, Type> types = new HashMap<>();
  private final Map<String, Instruction> definitions = new HashMap<>();
  private final Map<String, String> blocks = new HashMap<>();
  private final Map<String, Integer> positions = new HashMap<>();
  private final Set<String> labels = new HashSet<>();

  /** Indexes a valid function. */
  public Scope(IrFunction function) {
    this.function = function;
    this.forest = new LoopForest(function);
    this.layout = DataLayout.of(function).orElseGet(() -> DataLayout.parse(""));
    for (Parameter parameter : function.parameters()) {
      types.put(parameter.name(), parameter.type());
    }
    for (Block block : function.blocks()) {
      labels.add(block.label());
      for (Instruction instruction : block.instructions()) {
        if (instruction.hasResult()) {
          types.put(instruction.name(), instruction.type());
          definitions.put(instruction.name(), instruction);
          blocks.put(instruction.name(), block.label());
          // The phis of a block take their values all at once.
          positions.put(
              instruction.name(), instruction.opcode() == Opcode.PHI ? 0 : positions.size() + 1);
        }
      }
    }
  }

  public IrFunction function() {
    return function;
  }

  /** Returns the first construct that stops claims about a function from being checked. */
  public static Optional<Unmodelled> firstGap(IrFunction function) {
    // A claim takes a pointer for one number, which leaves no room for non-address bits.
    return function
        .unmodelledForClaims()
        .or(
            () ->
                DataLayout.of(function)
                    .filter(
                        layout ->
                            layout.pointerBits(0) != layout.indexBits(0)
                                && Pointers.occurIn(function))
                    .map(
                        layout ->
                            new Unmodelled(
                                "a pointer that is wider than its index", function.line())));
  }

  public DataLayout layout() {
    return layout;
  }

  /**
   * Returns whether a value of the type is a number in a claim: an integer, or a pointer's address.
   */
  public static boolean isNumber(Type type) {
    return type instanceof Type.Int || type.equals(Type.POINTER);
  }

  /** Returns the bits of such a number, or of each lane of a vector of integers. */
  public int width(Type type) {
    return type.equals(Type.POINTER) ? layout.pointerBits(0) : type.width();
  }

  public LoopForest forest() {
    return forest;
  }

  public ControlFlow flow() {
    return forest.controlFlow();
  }

  /** Returns the parameter or result called {@code name}, if there is one. */
  public Optional<Register> register(String name) {
    return Optional.ofNullable(types.get(name)).map(type -> new Register(name, type));
  }

  /** Returns the instruction that defines {@code name}, which a parameter lacks. */
  public Optional<Instruction> definition(String name) {
    return Optional.ofNullable(definitions.get(name));
  }

  public boolean isLabel(String name) {
    return labels.contains(name);
  }

  /** Returns the label of the block that defines a register; the entry's for a parameter. */
  public String blockOf(String name) {
    return blocks.getOrDefault(name, function.entry().label());
  }

  /** Returns the loop that a header heads, or the innermost that holds a value's definition. */
  public Optional<Loop> loopOf(String subject) {
    return isLabel(subject) ? forest.headedBy(subject) : forest.loopOf(blockOf(subject));
  }

  /** Returns whether {@code name} has its value whenever the block {@code label} is entered. */
  public boolean isSetBefore(String name, String label) {
    return !blocks.containsKey(name)
        || (!blockOf(name).equals(label) && flow().dominates(blockOf(name), label));
  }

  /** Returns why {@code statement} makes no sense in this function, if it makes none. */
  public Optional<String> problem(Statement statement) {
    return new StatementValidator(this, statement).problem();
  }

  /** Returns whether {@code name} has its value whenever {@code other} has just been computed. */
  public boolean isSetWith(String name, String other) {
    return blockOf(name).equals(blockOf(other))
        ? positions.getOrDefault(name, -1) <= positions.getOrDefault(other, -1)
        : isSetBefore(name, blockOf(other));
  }
}
