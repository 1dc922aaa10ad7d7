package dev.soundcheck.analysis;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Indices;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Lets the analyses of integers see pointers. Each pointer gets a <em>shadow</em>, an integer
 * register that holds its address, and comparisons of pointers read the shadows.
 *
 * <p>Wherever a pointer is not poison, its shadow is its address. The pointer may be poison where
 * the shadow is not, by leaving its block, so {@link Definedness} never takes a shadow to be free
 * of poison.
 */
final class Addresses {
  private final IrFunction original;
  private final DataLayout layout;
  private final Type.Int address;
  private final String prefix;
  private final Map<String, Operand> pointers = new HashMap<>();
  private final Map<Operand, Register> constants = new LinkedHashMap<>();
  private final IrFunction lowered;
  private int temporaries;

  Addresses(IrFunction function) {
    this.original = function;
    this.layout = DataLayout.of(function).orElseGet(() -> DataLayout.parse(""));
    this.address = new Type.Int(layout.pointerBits(0));
    List<Instruction> all = function.instructions();
    // This is longer than any name that starts like it.
    this.prefix =
        "a"
            .repeat(
                1
                    + Stream.of(
                            all.stream().map(Instruction::name),
                            function.parameters().stream().map(Parameter::name),
                            function.blocks().stream().map(Block::label))
                        .flatMap(names -> names)
                        .filter(name -> name.startsWith("a"))
                        .mapToInt(String::length)
                        .max()
                        .orElse(0));
    boolean computes = all.stream().anyMatch(this::isComputed);
    boolean suits =
        layout.indexBits(0) == address.width()
            && all.stream().noneMatch(each -> each.isTerminator() && each.hasResult());
    this.lowered = computes && suits ? lower() : function;
  }

  /** Returns the function with its shadows. */
  IrFunction function() {
    return lowered;
  }

  /** Returns the function without them. */
  IrFunction original() {
    return original;
  }

  /** Returns whether a register is a shadow, or a step in computing one. */
  boolean isAdded(String name) {
    return name.startsWith(prefix);
  }

  /** Returns the shadow of a pointer, and any other register as it is. */
  Register shadow(Register register) {
    return register.type().equals(Type.POINTER)
        ? new Register(prefix + "." + register.name(), address)
        : register;
  }

  /**
   * Returns an expression in the original function's terms, unless it reads what has no name there.
   */
  Optional<Invariant> restored(Invariant expression) {
    if (expression instanceof Invariant.Read read && isAdded(read.register().name())) {
      return Optional.ofNullable(pointers.get(read.register().name()))
          .map(pointer -> new Invariant.Address(pointer, address.width()));
    }
    if (expression instanceof Invariant.Cast cast) {
      return restored(cast.operand())
          .map(operand -> new Invariant.Cast(cast.opcode(), operand, cast.width()));
    }
    if (expression instanceof Invariant.Binary binary) {
      return restored(binary.left())
          .flatMap(
              left ->
                  restored(binary.right())
                      .map(right -> new Invariant.Binary(binary.opcode(), left, right)));
    }
    return Optional.of(expression);
  }

  private boolean isComputed(Instruction instruction) {
    return instruction.type().equals(Type.POINTER)
        && (instruction.opcode() == Opcode.PHI || instruction.opcode().shape() == Shape.GEP);
  }

  private IrFunction lower() {
    List<Block> blocks = new ArrayList<>();
    for (Block block : original.blocks()) {
      List<Instruction> code = new ArrayList<>();
      block.instructions().forEach(instruction -> lower(instruction, code));
      blocks.add(new Block(block.label(), code));
    }
    List<Instruction> entry = new ArrayList<>();
    for (Parameter parameter : original.parameters()) {
      if (parameter.type().equals(Type.POINTER)) {
        entry.add(toInteger(define(parameter.register()), parameter.register()));
      }
    }
    constants.forEach((constant, shadow) -> entry.add(toInteger(shadow.name(), constant)));
    entry.addAll(blocks.get(0).instructions());
    blocks.set(0, new Block(blocks.get(0).label(), entry));
    return original.withBlocks(blocks);
  }

  private void lower(Instruction instruction, List<Instruction> code) {
    boolean readsPointer =
        !instruction.operands().isEmpty() && instruction.operand(0).type().equals(Type.POINTER);
    if (readsPointer && instruction.opcode() == Opcode.ICMP) {
      code.add(instruction.withOperands(shadows(instruction.operands())));
      return;
    }
    code.add(instruction);
    if (!instruction.type().equals(Type.POINTER)) {
      return;
    }
    String name = define(instruction.result());
    if (instruction.opcode() == Opcode.PHI) {
      code.add(
          instruction
              .withName(name)
              .withType(address)
              .withOperands(shadows(instruction.operands())));
    } else if (isComputed(instruction)) {
      index(instruction, name, code);
    } else {
      code.add(toInteger(name, instruction.result()));
    }
  }

  /** Adds each offset in turn. A step that is known to go up does not wrap under {@code nusw}. */
  private void index(Instruction gep, String name, List<Instruction> code) {
    Operand sum = shadowOf(gep.operand(0));
    List<Indices.Step> steps = Indices.of(gep, layout);
    for (Indices.Step step : steps) {
      Operand offset =
          offset(
              step.isField() ? Constant.of(address, 1) : gep.operand(step.operand()),
              step.bytes(),
              code);
      boolean rises =
          Definitions.number(offset)
              .filter(bytes -> bytes.bitLength() < address.width())
              .isPresent();
      boolean nuw = gep.has(Flag.NUW) || (rises && (gep.has(Flag.INBOUNDS) || gep.has(Flag.NUSW)));
      boolean isLast = step.operand() == steps.size();
      if (isLast || !offset.equals(Constant.of(address, 0))) {
        sum =
            add(
                code,
                Instruction.of(Opcode.ADD, isLast ? name : temporary(), address, sum, offset)
                    .withFlags(nuw ? Set.of(Flag.NUW) : Set.of()));
      }
    }
    if (steps.isEmpty()) {
      code.add(toInteger(name, gep.result()));
    }
  }

  private Operand offset(Operand index, long stride, List<Instruction> code) {
    int width = index.type().width();
    Optional<BigInteger> known = Definitions.number(index);
    if (known.isPresent()) {
      return Constant.of(
          address, Range.signed(width, known.get()).multiply(BigInteger.valueOf(stride)));
    }
    Operand wide =
        width == address.width()
            ? index
            : add(
                code,
                Instruction.of(
                    width < address.width() ? Opcode.SEXT : Opcode.TRUNC,
                    temporary(),
                    address,
                    index));
    return stride == 1
        ? wide
        : add(
            code,
            Instruction.of(Opcode.MUL, temporary(), address, wide, Constant.of(address, stride)));
  }

  private List<Operand> shadows(List<Operand> operands) {
    return operands.stream().map(this::shadowOf).toList();
  }

  private Operand shadowOf(Operand pointer) {
    if (pointer instanceof Register register) {
      return shadow(register);
    }
    if (pointer.equals(Constant.of(Type.POINTER, 0))) {
      return Constant.of(address, 0);
    }
    Register shadow =
        constants.computeIfAbsent(pointer, unused -> new Register(temporary(), address));
    if (pointer instanceof Operand.Address) {
      pointers.put(shadow.name(), pointer);
    }
    return shadow;
  }

  private String define(Register pointer) {
    String name = shadow(pointer).name();
    pointers.put(name, pointer);
    return name;
  }

  private Instruction toInteger(String name, Operand pointer) {
    return Instruction.of(Opcode.PTRTOINT, name, address, pointer);
  }

  private String temporary() {
    return prefix + temporaries++;
  }

  private static Register add(List<Instruction> code, Instruction instruction) {
    code.add(instruction);
    return instruction.result();
  }
}
