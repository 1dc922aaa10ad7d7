package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.Values;
import dev.soundcheck.interpret.Execution;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.refinement.witness.ChoiceEnumerator;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/**
 * A {@code main} for {@code lli} that sets up blocks, calls functions on them, and prints 1 for
 * each call that leaves the result and the bytes that the interpreter does, and 0 for any other.
 */
final class MemoryDriver {
  static final String RUNNER = "lli-22";
  private static final int RUNS = 8;
  private static final int STEPS = 1000;

  private final StringBuilder body = new StringBuilder();
  private final List<String> runs = new ArrayList<>();
  private int names;

  private MemoryDriver() {}

  /**
   * Returns whether a function's results are the same wherever its blocks lie, and can be compared
   * as one integer.
   */
  static boolean canRun(IrFunction function) {
    return function.declaration().returnType() instanceof Type.Int
        && function.instructions().stream()
            .noneMatch(
                i ->
                    (i.opcode() == Opcode.STORE || i.opcode() == Opcode.ICMP)
                        && i.operand(0).type().mayHoldPointer());
  }

  static void compare(List<IrFunction> batch, Trial trial) {
    List<IrFunction> functions =
        LlvmSuite.numbered(batch.stream().filter(MemoryDriver::canRun).toList());
    MemoryDriver driver = new MemoryDriver();
    for (IrFunction function : functions) {
      for (Inputs inputs : Values.inputs(function).samples(0, RUNS)) {
        driver.expect(
            function,
            inputs.withMemory(
                inputs.memory().stream().map(MemoryDriver::withoutPointers).toList()));
      }
    }
    String main =
        "declare i32 @putchar(i32)\ndefine i32 @main() {\n" + driver.body + "ret i32 0\n}\n";
    // lli takes the layout of its host, which agrees with that of the functions on their types.
    String module = IrPrinter.print(functions).replaceFirst("target datalayout.*", "");
    OptResult result = new Opt(RUNNER).run(module + main, List.of("-O0"));
    if (!result.succeeded()) {
      trial.undecided(result.problem());
    } else if (result.out().length() != driver.runs.size()) {
      trial.undecided(RUNNER + " did not report on each run");
    } else if (result.out().contains("0")) {
      trial.fail(driver.runs.get(result.out().indexOf('0')));
    } else {
      trial.saw("compared", driver.runs.size());
    }
  }

  /** A pointer that is loaded from these bytes is a guess, and its run is not compared. */
  private static MemoryBlock withoutPointers(MemoryBlock block) {
    SortedMap<Long, MemoryByte> bytes = new TreeMap<>(block.bytes());
    bytes.replaceAll((offset, held) -> MemoryByte.of(held.value()));
    return new MemoryBlock(
        block.id(),
        block.global(),
        block.address(),
        block.size(),
        block.kind(),
        bytes,
        block.fill());
  }

  /** Adds a call, unless the interpreter meets poison, a choice or undefined behaviour in it. */
  private void expect(IrFunction function, Inputs inputs) {
    List<Constant> values = new ArrayList<>();
    ChoiceEnumerator choices = new ChoiceEnumerator(inputs.oracle());
    Execution run =
        new Interpreter(
                function,
                inputs.arguments(),
                choices,
                (instruction, value, note) -> values.add(value))
            .run(STEPS);
    if (!(run.outcome() instanceof Outcome.Returned returned)
        || !run.guesses().isEmpty()
        || !choices.chosen().isEmpty()
        || returned.value().value().hasPoison()
        || values.stream().anyMatch(Constant::hasPoison)) {
      return;
    }
    Map<Integer, String> bases = new HashMap<>();
    inputs.memory().forEach(block -> bases.put(block.id(), supply(block)));
    List<String> arguments = new ArrayList<>();
    for (Constant argument : inputs.arguments()) {
      String text = argument.toString();
      for (Lane.Bits pointer : Pointers.in(argument)) {
        for (MemoryBlock block : inputs.memory()) {
          if (block.id() == Pointers.block(pointer)) {
            text =
                at(
                    Objects.requireNonNull(bases.get(block.id())),
                    Pointers.address(pointer) - block.address());
          }
        }
      }
      arguments.add(argument.type() + " " + text);
    }
    Constant expected = returned.value().value();
    String result =
        emit(
            "call "
                + expected.type()
                + " "
                + Names.global(function.name())
                + "("
                + String.join(", ", arguments)
                + ")");
    String same = emit("icmp eq " + expected.type() + " " + result + ", " + expected);
    for (MemoryBlock block : run.memory()) {
      if (block.kind() == MemoryBlock.Kind.WRITABLE && block.size() > 0) {
        same =
            emit(
                "and i1 "
                    + same
                    + ", "
                    + holds(Objects.requireNonNull(bases.get(block.id())), block));
      }
    }
    emit("call i32 @putchar(i32 " + emit("select i1 " + same + ", i32 49, i32 48") + ")");
    runs.add("on " + inputs + " lli does not return " + expected + " and leave " + run.memory());
  }

  /** Returns the start of a block, which is aligned as in the inputs and holds their bytes. */
  private String supply(MemoryBlock block) {
    String base =
        block.global().isEmpty()
            ? at(emit("alloca [" + (block.size() + 16) + " x i8], align 16"), block.address() % 16)
            : Names.global(block.global());
    if (block.size() > 0
        && (block.global().isEmpty() || block.kind() == MemoryBlock.Kind.WRITABLE)) {
      body.append(
          "store "
              + word(block)
              + " "
              + bits(block, MemoryByte::value)
              + ", ptr "
              + base
              + ", align 1\n");
    }
    return base;
  }

  /** Returns whether the bits of a block that are neither undef nor poison are there. */
  private String holds(String base, MemoryBlock block) {
    String found =
        emit(
            "freeze "
                + word(block)
                + " "
                + emit("load " + word(block) + ", ptr " + base + ", align 1"));
    BigInteger defined = bits(block, held -> held.poison() ? 0 : ~held.undef() & 0xff);
    return emit(
        "icmp eq "
            + word(block)
            + " "
            + emit("and " + word(block) + " " + found + ", " + defined)
            + ", "
            + bits(block, MemoryByte::value));
  }

  private static Type word(MemoryBlock block) {
    return new Type.Int((int) block.size() * Byte.SIZE);
  }

  private static BigInteger bits(MemoryBlock block, ToIntFunction<MemoryByte> part) {
    BigInteger bits = BigInteger.ZERO;
    for (long offset = block.size() - 1; offset >= 0; offset--) {
      bits = bits.shiftLeft(Byte.SIZE).or(BigInteger.valueOf(part.applyAsInt(block.at(offset))));
    }
    return bits;
  }

  private String at(String base, long offset) {
    return emit("getelementptr i8, ptr " + base + ", i64 " + offset);
  }

  private String emit(String operation) {
    String name = "%r" + names++;
    body.append(name).append(" = ").append(operation).append('\n');
    return name;
  }
}
