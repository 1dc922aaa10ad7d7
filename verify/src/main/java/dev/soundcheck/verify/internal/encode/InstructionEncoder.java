package dev.soundcheck.verify.internal.encode;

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
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.ir.internal.VolatileAccess;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.encode.memory.Memory;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.MemoryState;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the instructions of a block in order: their effects, and their undefined behaviour.
 *
 * <p>Given an {@link Environment}, the encoding is exact. Given none, it over-approximates the
 * executions that have no undefined behaviour, which is enough to prove a claim about values. The
 * guard then assumes that nothing was undefined, each call answers with unrelated variables, and
 * each register holds just one of the values that undef allows it.
 */
public final class InstructionEncoder {

  private final Terms terms;
  private final Declaration declaration;
  private final @Nullable Environment environment;
  private final @Nullable Abstraction abstraction;
  private final FunctionSummary summary;
  private final UndefExpander reader;
  private final AttributeEncoder attributes;
  private final Function<Register, @Nullable SymbolicValue> registers;
  private final Instrumentation instrumentation;

  private final IrFunction function;
  private final @Nullable MemoryFrame frame;
  private @Nullable PointerEncoder pointers;
  private @Nullable MemoryEncoder memoryEncoder;
  private MemoryState memory = MemoryState.INITIAL;
  private boolean twice;
  private Term guard;
  private Epoch epoch;

  InstructionEncoder(
      Terms terms,
      IrFunction function,
      @Nullable Environment environment,
      @Nullable Abstraction abstraction,
      FunctionSummary summary,
      Function<Register, @Nullable SymbolicValue> registers,
      Instrumentation instrumentation) {
    this.terms = terms;
    this.declaration = function.declaration();
    this.environment = environment;
    this.abstraction = abstraction;
    this.summary = summary;
    this.function = function;
    this.frame =
        environment == null
            ? abstraction == null ? null : abstraction.frame()
            : environment.memory().map(caller -> caller.newFrame(function)).orElse(null);
    this.reader = new UndefExpander(terms, function, summary, this::pointers);
    this.attributes = new AttributeEncoder(terms, declaration, frame, abstraction, this);
    summary.setFrame(frame);
    this.registers = registers;
    this.instrumentation = instrumentation;
    this.guard = terms.bool(true);
    this.epoch = Epoch.of(terms, 0);
  }

  /** Returns a result of an instruction other than a phi, wherever the instruction is defined. */
  public static ValueTerms evaluate(
      Terms terms,
      IrFunction function,
      Instruction instruction,
      Function<Register, ValueTerms> registers) {
    return evaluate(terms, function, null, instruction, registers);
  }

  /** As the other {@code evaluate}, with the globals of an abstraction that has no contents. */
  public static ValueTerms evaluate(
      Terms terms,
      IrFunction function,
      @Nullable Abstraction abstraction,
      Instruction instruction,
      Function<Register, ValueTerms> registers) {
    return (ValueTerms)
        Objects.requireNonNull(alone(terms, function, abstraction, registers).execute(instruction));
  }

  /** Returns an argument as its parameter's attributes leave it, wherever that is defined. */
  public static ValueTerms bind(
      Terms terms, IrFunction function, Parameter parameter, ValueTerms argument) {
    return (ValueTerms) alone(terms, function, null, unused -> argument).bind(parameter, argument);
  }

  private static InstructionEncoder alone(
      Terms terms,
      IrFunction function,
      @Nullable Abstraction abstraction,
      Function<Register, ValueTerms> registers) {
    return new InstructionEncoder(
        terms,
        function,
        null,
        abstraction,
        new FunctionSummary(terms),
        registers::apply,
        Instrumentation.NONE);
  }

  boolean isExact() {
    return environment != null;
  }

  void observeTwice(boolean value) {
    twice = value;
    if (frame != null) {
      frame.observeTwice(value);
    }
  }

  PointerEncoder pointers() {
    if (pointers == null) {
      pointers = new PointerEncoder(terms, function, frame, () -> memory.escapes());
    }
    return pointers;
  }

  /** Returns what encodes accesses, unless the environment has no memory. */
  @Nullable MemoryEncoder memoryEncoder() {
    if (memoryEncoder == null && frame != null) {
      memoryEncoder = new MemoryEncoder(terms, frame, this);
    }
    return memoryEncoder;
  }

  MemoryState memory() {
    return memory;
  }

  void setMemory(MemoryState next) {
    memory = next;
  }

  /** Applies a change to memory, and records it. */
  void change(Memory.Change change) {
    memory = memory.after(change);
    Objects.requireNonNull(frame).log().changed(guard, change);
    frame.log().reached(guard, memory.contents());
  }

  /**
   * Encodes {@code effect}, which must not end the execution, as if {@code condition} guarded it.
   */
  void under(Term condition, Runnable effect) {
    if (!condition.isZero()) {
      Term outer = guard;
      MemoryState before = memory;
      guard = terms.and(outer, condition);
      effect.run();
      guard = isExact() ? outer : terms.ite(condition, guard, outer);
      memory = memory.orElse(terms, condition, before);
    }
  }

  UndefExpander reader() {
    return reader;
  }

  /** Returns when the execution has got this far. */
  Term guard() {
    return guard;
  }

  Epoch epoch() {
    return epoch;
  }

  /** Counts a call with side effects. */
  void nextEpoch() {
    epoch = isExact() ? epoch.next() : epoch;
  }

  /** Narrows the guard to the executions in which {@code condition} holds. */
  void continueIf(Term condition) {
    guard = terms.and(guard, condition);
  }

  SymbolicValue valueOf(Operand operand) {
    if (operand instanceof Constant constant) {
      return SymbolicValue.of(terms, constant);
    }
    if (operand instanceof Operand.Address address) {
      return abstraction != null
          ? abstraction.addressOf(address.global())
          : accesses().addressOf(address.global());
    }
    if (operand instanceof Operand.Expression expression) {
      return compute(expression.operation());
    }
    if (operand instanceof Operand.Aggregate aggregate) {
      return SymbolicValue.combine(
          aggregate.members().stream().map(this::valueOf).toList(),
          Collections.nCopies(aggregate.members().size(), terms.bool(true)),
          members ->
              new ValueTerms(
                  aggregate.type(),
                  members.stream().flatMap(member -> member.lanes().stream()).toList()));
    }
    SymbolicValue value = operand instanceof Register register ? registers.apply(register) : null;
    if (value == null) {
      throw new IllegalArgumentException(
          operand + " has no modelled value in " + Names.global(declaration.name()));
    }
    return value;
  }

  /** Returns the value that an instruction sees in one of its operands. */
  SymbolicValue use(Instruction user, int index) {
    SymbolicValue value = valueOf(user.operand(index));
    return user.operand(index) instanceof Register
        ? instrumentation.used(user, index, value)
        : value;
  }

  void start(Term reached, Epoch sideEffects, MemoryState contents) {
    memory = contents;
    guard = reached;
    epoch = sideEffects;
  }

  SymbolicValue bind(Parameter parameter, SymbolicValue argument) {
    return attributes.bind(parameter, argument);
  }

  AttributeEncoder attributes() {
    return attributes;
  }

  MemoryEncoder accesses() {
    return Objects.requireNonNull(memoryEncoder(), "the environment has no memory");
  }

  /** Returns the instruction's result, if it has one. Branching is left to {@link #successors}. */
  @Nullable SymbolicValue execute(Instruction instruction) {

    SymbolicValue result = encode(instruction);
    if (abstraction != null
        && frame != null
        && result != null
        && !(result instanceof ValueTerms)
        && (instruction.opcode() == Opcode.LOAD || MemoryCall.of(instruction).isPresent())) {
      abstraction.loadsUndefIf(
          result instanceof SymbolicValue.Combined loaded
              ? terms.and(guard, terms.any(loaded.whens()))
              : guard);
    }
    return result == null || !instruction.hasResult() ? null : held(result);
  }

  /** Returns what a register holds once it is given {@code value}. */
  SymbolicValue held(SymbolicValue value) {
    return isExact()
        ? value
        : reader.read(value, terms.bool(true), new Choice.Site(Choice.Purpose.RESULT, 0, 0));
  }

  private @Nullable SymbolicValue encode(Instruction instruction) {
    switch (instruction.opcode().shape()) {
      case FREEZE -> {
        return reader.freeze(use(instruction, 0), guard);
      }
      case CALL -> {
        stopIfVolatile(instruction);
        return LibraryFunction.calledBy(instruction).isPresent()
            ? compute(instruction)
            : result(
                instruction,
                frame != null && MemoryCall.of(instruction).isPresent()
                    ? accesses().execute(instruction, operands(instruction))
                    : calls().call(instruction, operands(instruction)));
      }
      case LOAD, ALLOCA -> {
        return result(
            instruction,
            frame == null
                ? withoutContents(instruction)
                : accesses().execute(instruction, operands(instruction)));
      }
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
          PTR_MASK -> {
        return compute(instruction);
      }
      case ASSUME -> new AssumeEncoder(terms, this).encode(instruction);
      case TRAP -> calls().stop(instruction, terms.bool(true), terms.bool(false));
      case RETURN -> calls().leave(instruction);
      case UNREACHABLE -> undefinedIf(terms.bool(true));
      case STORE -> store(instruction);
      case BRANCH, SWITCH -> {}
      case PHI, OPAQUE -> throw new IllegalArgumentException("cannot encode " + instruction);
    }
    return null;
  }

  /** Returns any result of a load or an alloca. */
  private ValueTerms withoutContents(Instruction instruction) {
    if (instruction.opcode() == Opcode.LOAD) {
      requireAddress(instruction, 0);
      return environment().load(instruction, guard);
    }
    Abstraction known = Objects.requireNonNull(abstraction, "the environment has no memory");
    ValueTerms pointer = known.anyAlloca(instruction);
    continueIf(
        known.holds(pointers().parts(pointer.bits()).address(), known.leastSize(instruction)));
    return pointer;
  }

  /** Assumes what the address of a load or a store must be, whatever blocks there are. */
  private void requireAddress(Instruction access, int operand) {
    if (abstraction != null) {
      Term address =
          pointers()
              .parts(reader.readDefined(use(access, operand), guard, this::undefinedIf).bits())
              .address();
      Detail.Access detail = (Detail.Access) access.detail();
      Type type = operand == 0 ? access.type() : access.operand(0).type();
      continueIf(pointers().isAligned(address, Math.max(1, detail.alignment())));
      if (!detail.isVolatile() && abstraction.layout().storeSize(type) > 0) {
        continueIf(abstraction.isNotNull(address));
      }
    }
  }

  private void store(Instruction store) {
    if (frame != null) {
      accesses().execute(store, operands(store));
    } else {
      requireAddress(store, 1);
      stopIfVolatile(store);
    }
  }

  /** Execution need not go on after a volatile store, which is how a program crashes on purpose. */
  private void stopIfVolatile(Instruction store) {
    if (!isExact()
        && frame == null
        && VolatileAccess.is(store)
        && !declaration.attributes().has(FunctionAttribute.WILLRETURN)) {
      Term stops = terms.variable("store.stops", 1);
      summary.stopped(terms.and(guard, stops), store);
      continueIf(terms.not(stops));
    }
  }

  private Environment environment() {
    return environment == null ? Environment.unrelated(terms) : environment;
  }

  private SymbolicValue result(Instruction instruction, SymbolicValue value) {
    return attributes.constrain(value, instruction.type(), instruction.resultAttributes());
  }

  CallEncoder calls() {
    CallEncoder calls = new CallEncoder(terms, declaration, environment(), summary, this);
    calls.observeTwice(twice);
    return calls;
  }

  /** Returns the condition on which a terminator goes to each successor. */
  Map<String, Term> successors(Instruction terminator) {
    List<String> labels = terminator.labels();
    if (labels.isEmpty() || terminator.operands().isEmpty()) {
      return labels.isEmpty() ? Map.of() : Map.of(labels.get(0), terms.bool(true));
    }
    Term value = reader.readDefined(use(terminator, 0), guard, this::undefinedIf).bits();
    summary.branched(guard, value);
    Map<String, Term> edges = new LinkedHashMap<>();
    Term matched = terms.bool(false);
    for (int i = 1; i < labels.size(); i++) {
      Term match =
          terminator.opcode() == Opcode.BR
              ? terms.not(value)
              : terms.eq(value, ValueTerms.of(terms, (Constant) terminator.operand(i)).bits());
      edges.merge(labels.get(i), match, terms::or);
      matched = terms.or(matched, match);
    }
    edges.merge(labels.get(0), terms.not(matched), terms::or);

    return edges;
  }

  private SymbolicValue compute(Instruction instruction) {
    return compute(instruction, operands(instruction));
  }

  /** Applies the fast-math flags of a phi or a call. */
  SymbolicValue underFlags(
      Instruction instruction, SymbolicValue value, List<SymbolicValue> arguments) {
    Optional<Instruction> flags = Floats.flagsOf(instruction);
    return flags.isEmpty()
        ? value
        : compute(flags.get(), Stream.concat(Stream.of(value), arguments.stream()).toList());
  }

  private SymbolicValue compute(Instruction instruction, List<SymbolicValue> operands) {
    boolean inspects =
        instruction.opcode().shape() == Shape.PTR_TO_INT || instruction.opcode() == Opcode.ICMP;
    if (frame != null && inspects && Pointers.isPointers(instruction.operand(0).type())) {
      accesses().inspect(instruction, operands);
    }
    SymbolicValue.Deferred deferred = reader.defer(instruction, operands, guard);
    boolean stable = deferred.isStable();
    SymbolicValue result = deferred;
    if (stable || instruction.opcode().isDivision()) {
      ValueTerms value = reader.execute(deferred, guard, this::undefinedIf);
      result = stable ? value : deferred;
    }
    return instruction.opcode() == Opcode.PTRMASK
        ? result(instruction, result)
        : attributes.checkDefined(result, instruction.resultAttributes());
  }

  List<SymbolicValue> operands(Instruction instruction) {
    List<SymbolicValue> values = new ArrayList<>();
    for (int i = 0; i < instruction.operands().size(); i++) {
      values.add(
          attributes.constrain(
              use(instruction, i),
              instruction.operand(i).type(),
              instruction.operandAttributes(i)));
    }
    return values;
  }

  void undefinedIf(Term condition) {
    if (isExact()) {
      summary.undefined(terms.and(guard, condition));
    } else {
      continueIf(terms.not(condition));
    }
  }
}
