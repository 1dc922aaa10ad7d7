package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encodes the instructions of a block in turn: their effects, and their undefined behaviour. */
final class InstructionEncoder {
  private final Terms terms;
  private final Declaration declaration;
  private final Environment world;
  private final FunctionSummary behaviour;
  private final UndefExpander reader;
  private final CallEncoder calls;
  private Map<String, SymbolicValue> registers = Map.of();
  private Term guard;
  private Epoch epoch;

  InstructionEncoder(
      Terms terms, IrFunction function, Environment world, FunctionSummary behaviour) {
    this.terms = terms;
    this.declaration = function.declaration();
    this.world = world;
    this.behaviour = behaviour;
    this.reader = new UndefExpander(terms, function.bigEndian(), behaviour);
    this.calls = new CallEncoder(terms, declaration, world, behaviour, this);
    this.guard = terms.bool(true);
    this.epoch = Epoch.of(terms, 0);
  }

  void observeTwice(boolean value) {
    calls.observeTwice(value);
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
    epoch = epoch.next();
  }

  /** Narrows the guard to the executions in which {@code condition} holds. */
  void continueIf(Term condition) {
    guard = terms.and(guard, condition);
  }

  SymbolicValue valueOf(Operand operand) {
    return slot(operand, registers);
  }

  void start(Map<String, SymbolicValue> known, Term reached, Epoch sideEffects) {
    registers = known;
    guard = reached;
    epoch = sideEffects;
  }

  SymbolicValue bind(Parameter parameter, SymbolicValue argument) {
    guard = terms.bool(true);
    SymbolicValue value = argument;
    if (parameter.attributes().noundef() && argument instanceof SymbolicValue.Open open) {
      for (int lane = 0; lane < open.base().lanes().size(); lane++) {
        UndefSource origin = open.origins().get(lane);
        undefinedIf(origin == null ? terms.bool(false) : origin.isUndef());
      }
      value = open.base();
    }
    return constrain(value, parameter.type(), List.of(parameter.attributes()));
  }

  /** Returns the instruction's result, if it has one. Branching is left to {@link #edges}. */
  @Nullable SymbolicValue execute(Instruction instruction) {
    switch (instruction.opcode().shape()) {
      case FREEZE -> {
        return reader.freeze(slot(instruction.operand(0), registers), guard);
      }
      case CALL -> {
        return LibraryFunction.calledBy(instruction).isPresent()
            ? compute(instruction)
            : calls.call(instruction);
      }
      case LOAD -> {
        return constrain(
            world.load(instruction, guard), instruction.type(), instruction.resultAttributes());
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
          INSERT_VALUE -> {
        return compute(instruction);
      }
      case ASSUME -> {
        ValueTerms condition =
            reader.read(
                operands(instruction).get(0), guard, new Choice.Site(Choice.Purpose.CHECK, 0, 0));
        undefinedIf(terms.or(condition.hasPoison(terms), terms.not(condition.bits())));
      }
      case TRAP -> calls.stop(instruction, terms.bool(true), terms.bool(false));
      case RETURN -> calls.leave(instruction);
      case UNREACHABLE -> undefinedIf(terms.bool(true));
      case STORE, BRANCH, SWITCH -> {}
      case PHI, OPAQUE -> throw new IllegalArgumentException("cannot encode " + instruction);
    }
    return null;
  }

  /** Returns when each successor is taken. */
  Map<String, Term> edges(Instruction terminator) {
    List<String> labels = terminator.labels();
    if (labels.isEmpty() || terminator.operands().isEmpty()) {
      return labels.isEmpty() ? Map.of() : Map.of(labels.get(0), guard);
    }
    Term value =
        reader.readDefined(slot(terminator.operand(0), registers), guard, this::undefinedIf).bits();
    behaviour.branched(guard, value);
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
    edges.replaceAll((label, condition) -> terms.and(guard, condition));
    return edges;
  }

  SymbolicValue slot(Operand operand, Map<String, SymbolicValue> known) {
    if (operand instanceof Constant constant) {
      return SymbolicValue.of(terms, constant);
    }
    SymbolicValue slot = operand instanceof Register register ? known.get(register.name()) : null;
    if (slot == null) {
      throw new IllegalArgumentException(
          operand + " has no modelled value in " + Names.global(declaration.name()));
    }
    return slot;
  }

  private SymbolicValue compute(Instruction instruction) {
    SymbolicValue.Deferred deferred =
        new SymbolicValue.Deferred(instruction, operands(instruction));
    boolean stable = true;
    for (SymbolicValue operand : deferred.operands()) {
      stable &= operand instanceof ValueTerms;
    }
    SymbolicValue result = deferred;
    if (stable || instruction.opcode().isDivision()) {
      ValueTerms value = reader.execute(deferred, guard, this::undefinedIf);
      result = stable ? value : deferred;
    }
    return checkDefined(result, instruction.resultAttributes());
  }

  List<SymbolicValue> operands(Instruction instruction) {
    List<SymbolicValue> operands = new ArrayList<>();
    for (Operand operand : instruction.operands()) {
      operands.add(
          constrain(
              slot(operand, registers),
              operand.type(),
              instruction.operandAttributes(operands.size())));
    }
    return operands;
  }

  SymbolicValue constrain(SymbolicValue slot, Type type, List<ValueAttributes> attributes) {
    boolean limited = false;
    for (ValueAttributes each : attributes) {
      limited |= !each.ranges().isEmpty();
    }
    return checkDefined(limited ? reader.convert(slot, type, attributes) : slot, attributes);
  }

  private SymbolicValue checkDefined(SymbolicValue slot, List<ValueAttributes> attributes) {
    for (ValueAttributes each : attributes) {
      if (each.noundef()) {
        ValueTerms value = reader.readDefined(slot, guard, this::undefinedIf);
        // Poison here is undefined behaviour, after which nothing matters.
        return new ValueTerms(
            value.type(),
            value.lanes().stream()
                .map(lane -> new LaneTerms(lane.bits(), terms.bool(false)))
                .toList());
      }
    }
    return slot;
  }

  void undefinedIf(Term condition) {
    behaviour.undefined(terms.and(guard, condition));
  }
}
