package dev.soundcheck.semantics;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rewrites a function so that it has no poison and no undefined division: inputs become {@code
 * noundef}, shift counts are reduced, and each division gets a branch to a trap before it.
 */
final class Lowering {
  private final IrFunction function;
  private final boolean quotientOverflowTraps;
  private final Set<String> taken = new HashSet<>();
  private final List<Block> blocks = new ArrayList<>();
  private final List<Instruction> pending = new ArrayList<>();

  /** For each old block, the new block that holds its terminator. */
  private final Map<String, String> lastPart = new HashMap<>();

  private final String trap;
  private String label = "";

  Lowering(IrFunction function, boolean quotientOverflowTraps) {
    this.function = function;
    this.quotientOverflowTraps = quotientOverflowTraps;
    function.parameters().forEach(parameter -> taken.add(parameter.name()));
    function.blocks().forEach(block -> taken.add(block.label()));
    function.instructions().forEach(instruction -> taken.add(instruction.name()));
    trap = fresh("trap");
  }

  /** Returns the first thing that could make poison or undef, or is not about scalar integers. */
  static Optional<String> obstacle(IrFunction function) {
    if (function.declaration().result().excludesValues()) {
      return Optional.of("a range on the result");
    }
    return Stream.concat(
            function.parameters().stream().flatMap(p -> obstacles(p.register())),
            function.instructions().stream().flatMap(Lowering::obstacles))
        .findFirst();
  }

  private static Stream<String> obstacles(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    List<String> found = new ArrayList<>();
    if (opcode.canCreatePoison() && !isShift(opcode) && opcode != Opcode.CALL) {
      found.add(opcode == Opcode.OPAQUE ? "'" + instruction + "'" : opcode.mnemonic());
    }
    instruction.flags().forEach(flag -> found.add("the flag " + flag.keyword()));
    // Lowering makes a call's result noundef, so a range there is a promise and makes no poison.
    Stream<ValueAttributes> attributes =
        Stream.concat(
            opcode == Opcode.CALL ? Stream.empty() : instruction.resultAttributes().stream(),
            IntStream.range(0, instruction.operands().size())
                .boxed()
                .flatMap(index -> instruction.operandAttributes(index).stream()));
    if (attributes.anyMatch(ValueAttributes::excludesValues)) {
      found.add("a range on " + opcode.mnemonic());
    }
    return Stream.concat(
        found.stream(),
        Stream.concat(instruction.operands().stream(), Stream.of(instruction.result()))
            .flatMap(Lowering::obstacles));
  }

  private static Stream<String> obstacles(Operand value) {
    if (!isIntegers(value.type())) {
      return Stream.of("the type " + value.type());
    }
    if (value instanceof Constant constant && (constant.hasPoison() || constant.hasUndef())) {
      return Stream.of(constant.hasPoison() ? "poison" : "undef");
    }
    return Stream.empty();
  }

  private static boolean isIntegers(Type type) {
    return type instanceof Type.Struct struct
        ? struct.fields().stream().allMatch(Lowering::isIntegers)
        : type instanceof Type.Int || type.equals(Type.VOID);
  }

  private static boolean isShift(Opcode opcode) {
    return opcode == Opcode.SHL || opcode == Opcode.LSHR || opcode == Opcode.ASHR;
  }

  IrFunction run() {
    for (Block block : function.blocks()) {
      label = block.label();
      block.instructions().forEach(instruction -> pending.add(lower(instruction)));
      lastPart.put(block.label(), label);
      endBlock();
    }
    if (blocks.size() > function.blocks().size()) {
      label = trap;
      pending.add(Instruction.of(Opcode.TRAP, "", Type.VOID));
      pending.add(Instruction.of(Opcode.UNREACHABLE, "", Type.VOID));
      endBlock();
    }
    List<Parameter> parameters =
        function.parameters().stream()
            .map(old -> new Parameter(old.name(), old.type(), noundef(old.attributes())))
            .toList();
    return function
        .withDeclaration(function.declaration().withParameters(parameters))
        .withBlocks(blocks.stream().map(this::withPhisRenamed).toList());
  }

  /** Returns what replaces an instruction, after adding whatever must come before it. */
  private Instruction lower(Instruction instruction) {
    if (isShift(instruction.opcode())) {
      return withSecond(instruction, reducedCount(instruction));
    }
    if (instruction.opcode().isDivision()) {
      return guardedDivision(instruction);
    }
    if (instruction.opcode() == Opcode.CALL && instruction.hasResult()) {
      Detail.Call call = instruction.call();
      return instruction.withDetail(
          new Detail.Call(
              call.callee(), noundef(call.result()), call.arguments(), call.attributes()));
    }
    return instruction;
  }

  private Operand reducedCount(Instruction shift) {
    Type type = shift.type();
    int width = type.width();
    String name = shift.name() + ".count";
    return Integer.bitCount(width) == 1
        ? add(Opcode.AND, name, type, shift.operand(1), Constant.of(type, width - 1))
        : add(Opcode.UREM, name, type, shift.operand(1), Constant.of(type, width));
  }

  /**
   * Where the least value by -1 does not trap, the divisor becomes 1. That gives the wrapped
   * quotient, which is the least value, and the remainder 0.
   */
  private Instruction guardedDivision(Instruction division) {
    Opcode opcode = division.opcode();
    String name = division.name();
    Type type = division.type();
    Operand divisor = division.operand(1);
    trapIf(equal(name + ".by.zero", divisor, BigInteger.ZERO), name + ".nonzero");
    if (opcode == Opcode.UDIV || opcode == Opcode.UREM) {
      return division;
    }
    Operand overflows =
        add(
            Opcode.AND,
            name + ".overflows",
            Type.I1,
            equal(
                name + ".of.min", division.operand(0), BigInteger.ONE.shiftLeft(type.width() - 1)),
            equal(name + ".by.minus.one", divisor, BigInteger.ONE.negate()));
    if (opcode == Opcode.SDIV && quotientOverflowTraps) {
      trapIf(overflows, name + ".fits");
      return division;
    }
    if (type.width() == 1) {
      // At i1 the number 1 is -1 again, and unsigned division by it has the wanted results.
      return Instruction.of(opcode == Opcode.SDIV ? Opcode.UDIV : Opcode.UREM, name, type)
          .withOperands(division.operands());
    }
    return withSecond(
        division,
        add(Opcode.SELECT, name + ".divisor", type, overflows, Constant.of(type, 1), divisor));
  }

  private void trapIf(Operand condition, String otherwise) {
    String next = fresh(otherwise);
    pending.add(
        Instruction.of(Opcode.BR, "", Type.VOID, condition)
            .withDetail(new Detail.Labels(List.of(trap, next))));
    endBlock();
    label = next;
  }

  private Operand equal(String name, Operand value, BigInteger number) {
    Instruction test =
        Instruction.of(Opcode.ICMP, fresh(name), Type.I1, value, Constant.of(value.type(), number))
            .withDetail(Comparison.EQ);
    pending.add(test);
    return test.result();
  }

  private Operand add(Opcode opcode, String name, Type type, Operand... operands) {
    Instruction instruction = Instruction.of(opcode, fresh(name), type, operands);
    pending.add(instruction);
    return instruction.result();
  }

  private void endBlock() {
    blocks.add(new Block(label, pending));
    pending.clear();
  }

  private Block withPhisRenamed(Block block) {
    List<Instruction> instructions = new ArrayList<>(block.instructions());
    for (int i = 0; i < block.phis().size(); i++) {
      Instruction phi = instructions.get(i);
      List<String> from =
          phi.labels().stream().map(old -> lastPart.getOrDefault(old, old)).toList();
      instructions.set(i, phi.withDetail(new Detail.Labels(from)));
    }
    return new Block(block.label(), instructions);
  }

  private String fresh(String wanted) {
    String name = wanted;
    for (int n = 1; !taken.add(name); n++) {
      name = wanted + "." + n;
    }
    return name;
  }

  private static Instruction withSecond(Instruction binary, Operand operand) {
    return binary.withOperands(List.of(binary.operand(0), operand));
  }

  private static ValueAttributes noundef(ValueAttributes old) {
    return new ValueAttributes(true, old.ranges(), old.returned(), old.others(), old.nofpclass());
  }
}
