package dev.soundcheck.runner.internal.command;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.Oracle;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.interpret.internal.BlockNames;
import dev.soundcheck.interpret.internal.MemoryPicture;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.runner.internal.result.Origin;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a function, with a trace for a person to read.
 *
 * <p>Calls return zero and write nothing. Where undef, a frozen poison or a float operation leaves
 * a choice, several executions are tried, and an execution with undefined behaviour is preferred.
 */
public final class Interpretation {
  private static final int TRIES = 32;

  private final IrFunction function;
  private final Oracle answers;
  private final @Nullable Random choices;
  private final ExecutionListing trace;
  private final Set<String> endings = new LinkedHashSet<>();
  private final BlockNames names;
  private final MemoryPicture memory;
  private final Outcome outcome;
  private boolean chose;

  private Interpretation(
      IrFunction function, Inputs inputs, long maxSteps, int lines, int attempt) {
    this.function = function;
    this.answers = inputs.oracle();
    this.choices = attempt == 0 ? null : new Random(new SplittableRandom(attempt).nextLong());
    this.trace = new ExecutionListing(lines);
    if (function.blocks().size() > 1) {
      trace.entered(function.entry());
    }
    Interpreter interpreter = new Interpreter(function, inputs.arguments(), new Answers(), trace);
    names = BlockNames.of(function, interpreter);
    for (long steps = 0; steps < maxSteps && interpreter.outcome().isEmpty(); steps++) {
      Instruction next = interpreter.next();
      interpreter.step();
      names.ran(next, interpreter);
    }
    outcome = interpreter.run(0).outcome();
    List<MemoryBlock> left = new ArrayList<>(interpreter.memory());
    left.removeIf(block -> Pointers.isLocal(block.id()) && block.kind() == MemoryBlock.Kind.DEAD);
    memory = MemoryPicture.of(List.of(function), inputs.arguments(), left, names);
  }

  /**
   * Runs {@code function}, which must be modelled.
   *
   * @param lines the most lines of the trace to keep, half from its start and half from its end
   */
  public static Interpretation of(IrFunction function, Inputs inputs, long maxSteps, int lines) {
    Interpretation first = new Interpretation(function, inputs, maxSteps, lines, 0);
    Interpretation last = first;
    for (int attempt = 1; first.chose && attempt < TRIES && last.hasEndedWell(); attempt++) {
      last = new Interpretation(function, inputs, maxSteps, lines, attempt);
      first.endings.add(last.ending());
    }
    first.endings.remove(first.ending());
    return last.outcome instanceof Outcome.Undefined ? last : first;
  }

  /** Returns a line for each block entered and each result computed. */
  public List<String> trace() {
    return trace.lines(names);
  }

  /** Returns a line for each block that is left at the end. */
  public List<String> memory() {
    return memory.lines("memory   ");
  }

  /** Returns how the execution ended. */
  public Outcome outcome() {
    return outcome;
  }

  /** Returns how the execution ended, in a line. */
  public String ending() {
    if (outcome instanceof Outcome.Returned returned) {
      Constant value = returned.value().value();
      return value.equals(Constant.VOID)
          ? "returns"
          : "returns " + value.type() + " " + names.of(value);
    }
    if (outcome instanceof Outcome.Undefined undefined) {
      return "undefined behaviour at " + text(undefined.instruction()) + ": " + undefined.reason();
    }
    if (outcome instanceof Outcome.Stopped stopped) {
      return "stops at " + text(stopped.instruction());
    }
    long steps = ((Outcome.Unfinished) outcome).steps();
    return function + " is still running after " + steps + " steps; --max-steps allows more";
  }

  /** Returns whether the execution made a choice, so that it is one of many. */
  public boolean madeChoices() {
    return chose;
  }

  /** Returns whether the function has an operation that may choose, say, the bits of a NaN. */
  public boolean hasFloatChoices() {
    return function.instructions().stream().anyMatch(Floats::isNondeterministic);
  }

  /** Returns the other ways in which the executions that were tried ended. */
  public List<String> otherEndings() {
    return List.copyOf(endings);
  }

  /** Returns the fields of this execution's JSON object. */
  public Map<String, Object> fields(Origin origin) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("file", origin.file());
    fields.put("line", origin.line());
    fields.put("name", origin.name());
    fields.put("outcome", keyword());
    if (outcome instanceof Outcome.Returned returned) {
      fields.put("value", names.of(returned.value().value()));
    } else {
      fields.put("reason", ending());
    }
    if (chose) {
      fields.put("otherwise", otherEndings());
    }
    if (!memory.blocks().isEmpty()) {
      fields.put("memory", memory.named());
    }
    fields.put("trace", trace());
    return fields;
  }

  static String text(Instruction instruction) {
    return instruction.toString().strip().replaceAll("\\s*\\n\\s*", " ");
  }

  private String keyword() {
    if (outcome instanceof Outcome.Returned) {
      return "returned";
    }
    if (outcome instanceof Outcome.Undefined) {
      return "undefined";
    }
    return outcome instanceof Outcome.Stopped ? "stopped" : "unfinished";
  }

  private boolean hasEndedWell() {
    return outcome instanceof Outcome.Returned || outcome instanceof Outcome.Stopped;
  }

  private final class Answers implements Oracle {
    @Override
    public BigInteger choose(BigInteger count) {
      chose = true;
      if (choices == null) {
        return BigInteger.ZERO;
      }
      // Overflow and division go wrong at the edges, so half of the choices are those.
      BigInteger half = count.shiftRight(1);
      BigInteger choice =
          switch (choices.nextInt(8)) {
            case 0 -> BigInteger.ZERO;
            case 1 -> BigInteger.ONE.negate();
            case 2 -> half;
            case 3 -> half.subtract(BigInteger.ONE);
            default -> new BigInteger(count.bitLength() + 8, choices);
          };
      return choice.mod(count);
    }

    @Override
    public Reply call(CallEvent call) {
      trace.called(call);
      boolean returns = !call.instruction().call().has(FunctionAttribute.NORETURN);
      Reply reply = answers.call(call);
      return returns ? reply : new Reply(Reply.Ending.DIVERGES, reply.value());
    }

    @Override
    public Constant load(Instruction load) {
      return answers.load(load);
    }

    @Override
    public List<MemoryBlock> memory() {
      return answers.memory();
    }
  }
}
