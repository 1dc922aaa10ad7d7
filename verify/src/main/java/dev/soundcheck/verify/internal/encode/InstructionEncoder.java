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
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Encodes the instructions of a block in turn: their effects, and their undefined behaviour. */
final class InstructionEncoder {
  private final Terms terms;
  private final Declaration declaration;
  private final World world;
  private final Behaviour behaviour;
  private final SlotReader reader;
  private boolean twice;
  private Map<String, Slot> registers = Map.of();
  private Term guard;
  private Epoch epoch;

  InstructionEncoder(Terms terms, IrFunction function, World world, Behaviour behaviour) {
    this.terms = terms;
    this.declaration = function.declaration();
    this.world = world;
    this.behaviour = behaviour;
    this.reader = new SlotReader(terms, function.bigEndian(), behaviour);
    this.guard = terms.bool(true);
    this.epoch = Epoch.of(terms, 0);
  }

  void observeTwice(boolean value) {
    twice = value;
  }

  SlotReader reader() {
    return reader;
  }

  /** Returns when the execution has got this far. */
  Term guard() {
    return guard;
  }

  Epoch epoch() {
    return epoch;
  }

  void start(Map<String, Slot> known, Term reached, Epoch calls) {
    registers = known;
    guard = reached;
    epoch = calls;
  }

  Slot bind(Parameter parameter, Slot argument) {
    guard = terms.bool(true);
    Slot value = argument;
    if (parameter.attributes().noundef() && argument instanceof Slot.Open open) {
      for (int lane = 0; lane < open.base().lanes().size(); lane++) {
        Origin origin = open.origins().get(lane);
        undefinedIf(origin == null ? terms.bool(false) : origin.isUndef());
      }
      value = open.base();
    }
    return constrain(value, parameter.type(), List.of(parameter.attributes()));
  }

  /** Returns the instruction's result, if it has one. Branching is left to {@link #edges}. */
  @Nullable Slot execute(Instruction instruction) {
    switch (instruction.opcode().shape()) {
      case FREEZE -> {
        return reader.freeze(slot(instruction.operand(0), registers), guard);
      }
      case CALL -> {
        return LibraryFunction.calledBy(instruction).isPresent()
            ? compute(instruction)
            : call(instruction);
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
      case TRAP -> stop(instruction, terms.bool(true), terms.bool(false));
      case RETURN -> leave(instruction);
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

  Slot slot(Operand operand, Map<String, Slot> known) {
    if (operand instanceof Constant constant) {
      return Slot.of(terms, constant);
    }
    Slot slot = operand instanceof Register register ? known.get(register.name()) : null;
    if (slot == null) {
      throw new IllegalArgumentException(
          operand + " has no modelled value in " + Names.global(declaration.name()));
    }
    return slot;
  }

  private Slot compute(Instruction instruction) {
    Slot.Deferred deferred = new Slot.Deferred(instruction, operands(instruction));
    boolean stable = true;
    for (Slot operand : deferred.operands()) {
      stable &= operand instanceof ValueTerms;
    }
    Slot result = deferred;
    if (stable || instruction.opcode().isDivision()) {
      ValueTerms value = reader.execute(deferred, guard, this::undefinedIf);
      result = stable ? value : deferred;
    }
    return checkDefined(result, instruction.resultAttributes());
  }

  private Slot call(Instruction instruction) {
    Detail.Call site = instruction.call();
    List<Slot> operands = operands(instruction);
    List<Readings> arguments = new ArrayList<>();
    for (Slot operand : operands) {
      arguments.add(observe(operand, Choice.Purpose.ARGUMENT, arguments.size()));
    }
    CallTerms call =
        new CallTerms(
            instruction,
            guard,
            site.has(FunctionAttribute.READNONE) ? Epoch.of(terms, 0) : epoch,
            arguments);
    behaviour.called(call);
    epoch = site.isPure() ? epoch : epoch.next();
    ReplyTerms reply = world.reply(behaviour, call);
    Term stops = site.has(FunctionAttribute.SPECULATABLE) ? terms.bool(false) : reply.stops();
    Term forbidden = forbids(site::has, reply.unwinds());
    undefinedIf(terms.and(stops, forbidden));
    stop(instruction, terms.and(stops, terms.not(forbidden)), reply.unwinds());
    undefinedIf(terms.bool(site.has(FunctionAttribute.NORETURN)));
    OptionalInt returned = site.returnedArgument();
    Slot value =
        returned.isPresent()
            ? reader.convert(operands.get(returned.getAsInt()), instruction.type(), List.of())
            : reply.value();
    return constrain(value, instruction.type(), instruction.resultAttributes());
  }

  private void stop(Instruction instruction, Term condition, Term unwinds) {
    undefinedIf(terms.and(condition, forbids(declaration.attributes()::has, unwinds)));
    behaviour.stopped(terms.and(guard, condition), instruction);
    guard = terms.and(guard, terms.not(condition));
  }

  /** Returns whether attributes rule out this way of not returning. */
  private Term forbids(Function<FunctionAttribute, Boolean> has, Term unwinds) {
    return terms.ite(
        unwinds,
        terms.bool(has.apply(FunctionAttribute.NOUNWIND)),
        terms.bool(has.apply(FunctionAttribute.WILLRETURN)));
  }

  private void leave(Instruction instruction) {
    undefinedIf(terms.bool(declaration.attributes().has(FunctionAttribute.NORETURN)));
    Slot value =
        slot(instruction.operands().isEmpty() ? Constant.VOID : instruction.operand(0), registers);
    value = constrain(value, declaration.returnType(), List.of(declaration.result()));
    behaviour.returned(guard, observe(value, Choice.Purpose.RESULT, 0));
  }

  private Readings observe(Slot slot, Choice.Purpose purpose, int index) {
    ValueTerms first = reader.read(slot, guard, new Choice.Site(purpose, index, 0));
    return new Readings(
        twice && !(slot instanceof ValueTerms)
            ? List.of(first, reader.read(slot, guard, new Choice.Site(purpose, index, 1)))
            : List.of(first));
  }

  private List<Slot> operands(Instruction instruction) {
    List<Slot> operands = new ArrayList<>();
    for (Operand operand : instruction.operands()) {
      operands.add(
          constrain(
              slot(operand, registers),
              operand.type(),
              instruction.operandAttributes(operands.size())));
    }
    return operands;
  }

  private Slot constrain(Slot slot, Type type, List<ValueAttributes> attributes) {
    boolean limited = false;
    for (ValueAttributes each : attributes) {
      limited |= !each.ranges().isEmpty();
    }
    return checkDefined(limited ? reader.convert(slot, type, attributes) : slot, attributes);
  }

  private Slot checkDefined(Slot slot, List<ValueAttributes> attributes) {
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

  private void undefinedIf(Term condition) {
    behaviour.undefined(terms.and(guard, condition));
  }
}
