package dev.soundcheck.interpret;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.Debugger;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.Initializer;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.Pointers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a function one instruction at a time. The function must be valid, and have nothing that is
 * {@link IrFunction#unmodelledForClaims()}.
 *
 * <p>Each use of an undef may see another value, and so may each use of anything computed from one.
 * Such a result is therefore computed again, with new choices, whenever it is read. A value is
 * undef, for a branch or {@code noundef}, if two readings differ.
 *
 * <pre>{@code
 * Inputs inputs = Inputs.of(List.of(Constant.of(new Type.Int(8), 100)));
 * if (Interpreter.run(function, inputs, 10_000).outcome() instanceof Outcome.Returned returned) {
 *   Constant result = returned.value().value();
 * }
 * }</pre>
 *
 * <p>An interpreter holds one execution, and serves one thread.
 */
public final class Interpreter {
  private final IrFunction function;
  private final Oracle oracle;
  private final Tracer tracer;
  private final UseResolver reader;
  private final Registers registers;
  private final List<CallEvent> calls = new ArrayList<>();
  private @Nullable Machine machine;
  private List<MemoryBlock> left = List.of();
  private boolean observeTwice;
  private Block block;
  private int position;
  private int epoch;
  private long steps;
  private @Nullable Outcome outcome;

  /** The parts that only an execution with pointers needs. */
  private record Machine(ConcreteMemory memory, MemoryOperations operations, Callees callees) {}

  /**
   * Prepares an execution, and applies the parameters' attributes, which may already end it.
   *
   * @param arguments one for each parameter; {@link Constant#VOID} for one that is not modelled,
   *     for a float that may as well be zero, or for a pointer whose loads {@link Oracle#load}
   *     answers
   * @param oracle such as {@link Inputs#oracle()}
   * @param tracer such as {@link Tracer#NONE}
   * @throws IllegalArgumentException if the arguments do not fit the parameters
   */
  public Interpreter(IrFunction function, List<Constant> arguments, Oracle oracle, Tracer tracer) {
    this.function = function;
    this.oracle = oracle;
    this.tracer = tracer;
    this.reader = new UseResolver(oracle::choose, tracer, function, this::space);
    this.registers = new Registers(function, oracle, reader, () -> machine().operations());
    this.block = function.entry();
    if (tracer instanceof Debugger debugger) {
      debugger.attach(
          (register, value) -> registers.put(register.name(), new RegisterValue.Held(value)));
    }
    List<Parameter> parameters = function.parameters();
    if (arguments.size() != parameters.size()) {
      throw new IllegalArgumentException(
          function + " takes " + parameters.size() + " arguments, not " + arguments.size());
    }
    try {
      if (!oracle.memory().isEmpty()) {
        machine();
      }
      for (int i = 0; i < parameters.size(); i++) {
        registers.bind(parameters.get(i), arguments.get(i), i + 1);
      }
    } catch (UndefinedBehaviour e) {
      outcome = new Outcome.Undefined(next(), e.reason());
    } catch (UseResolver.Exhausted e) {
      outcome = new Outcome.Unfinished(0);
    }
  }

  /**
   * Runs {@code function} to its end, or for {@code maxSteps} instructions. Phis are not counted.
   *
   * @throws IllegalArgumentException if the arguments do not fit the parameters, or the execution
   *     comes to something that is not modelled
   */
  public static Execution run(IrFunction function, Inputs inputs, long maxSteps) {
    return new Interpreter(function, inputs.arguments(), inputs.oracle(), Tracer.NONE)
        .run(maxSteps);
  }

  /** Continues to the end, or until {@code maxSteps} instructions have run in all. */
  public Execution run(long maxSteps) {
    while (outcome == null && steps < maxSteps) {
      step();
    }
    return new Execution(
        calls,
        outcome == null ? new Outcome.Unfinished(steps) : outcome,
        left,
        machine == null ? Set.of() : space().guesses());
  }

  /**
   * Makes the caller and callees read twice what depends on undef. That tells {@code freeze undef},
   * whose readings agree, from {@code undef}.
   *
   * @return this interpreter
   */
  public Interpreter observingTwice(boolean twice) {
    observeTwice = twice;
    return this;
  }

  /** Runs the next instruction, unless the execution has ended. A branch also runs the phis. */
  public void step() {
    if (outcome != null) {
      return;
    }
    Instruction instruction = next();
    position++;
    steps++;
    try {
      execute(instruction);
    } catch (UndefinedBehaviour e) {
      outcome = outcome == null ? new Outcome.Undefined(instruction, e.reason()) : outcome;
    } catch (UseResolver.Exhausted e) {
      outcome = new Outcome.Unfinished(steps);
    }
  }

  /** Returns how the execution ended, if it has. */
  public Optional<Outcome> outcome() {
    return Optional.ofNullable(outcome);
  }

  /** Returns the block that is running. */
  public Block block() {
    return block;
  }

  /** Returns the instruction that runs next, while the execution has not ended. */
  public Instruction next() {
    return block.instructions().get(position);
  }

  /** Returns the calls made so far. */
  public List<CallEvent> calls() {
    return Collections.unmodifiableList(calls);
  }

  /** Returns what a register holds, unless it has not been computed or depends on undef. */
  public Optional<Constant> value(String name) {
    return registers.get(name) instanceof RegisterValue.Held held && held.isStable()
        ? Optional.of(held.value())
        : Optional.empty();
  }

  /** Returns whether a register has been computed. */
  public boolean isSet(String name) {
    return registers.get(name) != null;
  }

  /**
   * Reads a register as a use would, without disturbing the execution.
   *
   * @param choices stands in for {@link Oracle#choose}
   * @return nothing if the register is not set, or this reading is undefined or too costly
   */
  public Optional<Constant> read(String name, UnaryOperator<BigInteger> choices) {
    try {
      return Optional.ofNullable(registers.get(name))
          .map(new UseResolver(choices, Tracer.NONE, function, this::space)::read);
    } catch (UndefinedBehaviour | UseResolver.Exhausted e) {
      return Optional.empty();
    }
  }

  /** Returns a count that grows whenever memory changes. */
  public long writes() {
    return machine == null
        ? 0
        : space().blocks().stream().mapToLong(block -> 1 + block.changes).sum();
  }

  /**
   * Returns the blocks that exist now, by which to name the pointers that the execution has made.
   */
  public List<MemoryBlock> memory() {
    return machine == null
        ? List.of()
        : space().blocks().stream().map(Allocation::snapshot).toList();
  }

  private Machine machine() {
    if (machine == null) {
      ConcreteMemory memory =
          new ConcreteMemory(function, new AddressSpace(function, oracle), reader);
      MemoryOperations.Host host =
          new MemoryOperations.Host() {
            @Override
            public Observation observe(RegisterValue value) {
              return Interpreter.this.observe(value);
            }

            @Override
            public RegisterValue call(Instruction call, List<RegisterValue> arguments) {
              return Interpreter.this.call(call, arguments);
            }
          };
      machine =
          new Machine(
              memory,
              new MemoryOperations(function, memory, reader, oracle, host),
              new Callees(function, memory, oracle.memory()));
      function.globals().values().stream()
          .filter(Initializer::isKnown)
          .forEach(global -> memory.initialize(global, registers::content));
    }
    return machine;
  }

  private AddressSpace space() {
    return machine().memory().space;
  }

  private void execute(Instruction instruction) {
    switch (instruction.opcode().shape()) {
      case FREEZE ->
          define(
              instruction,
              new RegisterValue.Held(reader.freeze(registers.content(instruction.operand(0)))));
      case ASSUME -> assume(instruction);
      case TRAP -> stop(instruction, false);
      case CALL -> {
        if (LibraryFunction.calledBy(instruction).isPresent()) {
          compute(instruction);
        } else if (MemoryCall.of(instruction).isPresent()) {
          access(instruction);
        } else {
          RegisterValue value = call(instruction, registers.operands(instruction));
          if (outcome == null) {
            define(instruction, registers.result(instruction, value));
          }
        }
      }
      case ALLOCA, LOAD, STORE -> access(instruction);
      case BRANCH, SWITCH -> branch(successor(instruction));
      case RETURN -> leave(instruction);
      case UNREACHABLE -> throw new UndefinedBehaviour("unreachable is reached");
      case UNARY,
          BINARY,
          TERNARY,
          COMPARE,
          THREE_WAY,
          WITH_OVERFLOW,
          EXTEND,
          TRUNCATE,
          BITCAST,
          REDUCE,
          SELECT,
          EXTRACT_ELEMENT,
          INSERT_ELEMENT,
          SHUFFLE,
          EXTRACT_VALUE,
          INSERT_VALUE,
          FLOAT_UNARY,
          FLOAT_BINARY,
          FLOAT_TERNARY,
          FLOAT_COMPARE,
          FLOAT_CLASS,
          FLOAT_CAST,
          FLOAT_TO_INT,
          INT_TO_FLOAT,
          FLOAT_SCALE,
          FLOAT_SPLIT,
          FLOAT_REDUCE,
          FLOAT_FOLD,
          GEP,
          PTR_TO_INT,
          INT_TO_PTR,
          PTR_MASK ->
          compute(instruction);
      case PHI, OPAQUE -> throw new IllegalArgumentException("cannot run " + instruction);
    }
  }

  private void compute(Instruction instruction) {
    RegisterValue result = reader.execute(instruction, registers.operands(instruction));
    if (!result.isStable() && instruction.opcode().isDivision()) {
      reader.read(result); // Undefined here even if the result is never used.
    }
    for (ValueAttributes attributes : instruction.resultAttributes()) {
      if (attributes.noundef()) {
        result = new RegisterValue.Held(reader.readDefined(result, "the noundef result"));
        break;
      }
    }
    registers.put(
        instruction.name(),
        instruction.opcode() == Opcode.PTRMASK ? registers.result(instruction, result) : result);
  }

  private void access(Instruction instruction) {
    RegisterValue value =
        machine().operations().execute(instruction, registers.operands(instruction));
    if (outcome == null) {
      define(instruction, registers.result(instruction, value));
    }
  }

  private void assume(Instruction instruction) {
    List<RegisterValue> operands = registers.operands(instruction);
    Constant condition = reader.read(operands.get(0));
    if (!condition.equals(Constant.of(Type.I1, 1))) {
      throw new UndefinedBehaviour("the assumption is " + condition);
    }
    if (instruction.detail() instanceof Detail.Bundles bundles) {
      new AssumeBundles(machine().memory(), reader).check(bundles, operands);
    }
    tracer.computed(instruction, Constant.VOID, "");
  }

  /** Returns the result, which means nothing if the call has ended the execution. */
  private RegisterValue call(Instruction instruction, List<RegisterValue> operands) {
    Detail.Call call = instruction.call();
    if (call.isIndirect()
        && Pointers.address(Pointers.in(reader.readDefined(operands.get(0), "the callee")).get(0))
            == 0) {
      throw new UndefinedBehaviour("the callee is null");
    }
    List<Observation> arguments = operands.stream().map(this::observe).toList();
    int before = CallAccess.followsEvents(call) ? epoch : 0;
    boolean withMemory = machine != null || instruction.type().mayHoldPointer();
    CallEvent event =
        withMemory
            ? machine().callees().enter(instruction, arguments, before)
            : new CallEvent(instruction, arguments, before);
    calls.add(event);
    epoch += event.isPure() ? 0 : 1;
    Reply reply = oracle.call(event);
    RegisterValue answer =
        new RegisterValue.Held(
            withMemory ? machine().callees().leave(event, reply) : reply.value());
    // A speculatable callee does nothing but compute its result.
    if (reply.ending() != Reply.Ending.RETURNS && !call.has(FunctionAttribute.SPECULATABLE)) {
      boolean unwinds = reply.ending() == Reply.Ending.UNWINDS;
      if (call.has(unwinds ? FunctionAttribute.NOUNWIND : FunctionAttribute.WILLRETURN)) {
        throw new UndefinedBehaviour(
            unwinds ? "a nounwind call unwinds" : "a willreturn call does not return");
      }
      stop(instruction, unwinds);
      return answer;
    }
    if (call.has(FunctionAttribute.NORETURN)) {
      throw new UndefinedBehaviour("a noreturn call returns");
    }
    OptionalInt returned = call.returnedArgument();
    RegisterValue value =
        returned.isPresent()
            ? reader.convert(operands.get(returned.getAsInt()), instruction.type(), List.of())
            : answer;
    return underFlags(instruction, value, operands);
  }

  private void stop(Instruction instruction, boolean unwinds) {
    if (has(unwinds ? FunctionAttribute.NOUNWIND : FunctionAttribute.WILLRETURN)) {
      throw new UndefinedBehaviour(
          unwinds ? "a nounwind function unwinds" : "a willreturn function does not return");
    }
    if (unwinds && machine != null) {
      left = machine.callees().exit(Constant.VOID, true);
    }
    outcome = new Outcome.Stopped(instruction);
  }

  private String successor(Instruction instruction) {
    if (instruction.operands().isEmpty()) {
      return instruction.labels().get(0);
    }
    Constant condition =
        reader.readDefined(registers.content(instruction.operand(0)), "the condition");
    if (instruction.opcode() == Opcode.BR) {
      return instruction.labels().get(condition.equals(Constant.of(Type.I1, 1)) ? 0 : 1);
    }
    List<Operand> cases = instruction.operands().subList(1, instruction.operands().size());
    return instruction.labels().get(cases.indexOf(condition) + 1);
  }

  private void branch(String label) {
    Block to = function.block(label);
    tracer.branched(block, to);
    List<Instruction> phis = to.phis();
    List<RegisterValue> incoming = new ArrayList<>(phis.size());
    for (Instruction phi : phis) {
      incoming.add(registers.content(phi.incoming(block.label())));
    }
    for (int i = 0; i < phis.size(); i++) {
      define(phis.get(i), underFlags(phis.get(i), incoming.get(i), List.of()));
    }
    block = to;
    position = phis.size();
  }

  /** Applies the fast-math flags of a phi or a call. */
  private RegisterValue underFlags(
      Instruction instruction, RegisterValue value, List<RegisterValue> arguments) {
    Optional<Instruction> flags = Floats.flagsOf(instruction);
    return flags.isEmpty()
        ? value
        : reader.execute(flags.get(), Stream.concat(Stream.of(value), arguments.stream()).toList());
  }

  private void leave(Instruction instruction) {
    if (has(FunctionAttribute.NORETURN)) {
      throw new UndefinedBehaviour("a noreturn function returns");
    }
    Declaration declaration = function.declaration();
    RegisterValue value =
        registers.content(
            instruction.operands().isEmpty() ? Constant.VOID : instruction.operand(0));
    value =
        registers.constrain(
            value, declaration.returnType(), List.of(declaration.result()), "the noundef result");
    Observation result = observe(value);
    if (machine != null) {
      left = machine.callees().exit(result.value(), false);
    }
    outcome = new Outcome.Returned(result);
  }

  private Observation observe(RegisterValue content) {
    Constant first = reader.read(content);
    return new Observation(
        observeTwice && !content.isStable()
            ? List.of(first, reader.read(content))
            : List.of(first));
  }

  private void define(Instruction instruction, RegisterValue content) {
    registers.put(instruction.name(), content);
    if (content instanceof RegisterValue.Held held && held.isStable()) {
      tracer.computed(instruction, held.value(), "");
    }
  }

  private boolean has(FunctionAttribute attribute) {
    return function.declaration().attributes().has(attribute);
  }
}
