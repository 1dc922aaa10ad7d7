package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.ir.internal.Reads;
import dev.soundcheck.softfloat.internal.FloatClass;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Resolves a use of a register, making a choice for each undef lane on the way. */
final class UseResolver {
  /** How many results one execution may compute anew, as their number can double with each use. */
  private static final int MOST_RECOMPUTED = 1 << 20;

  private static final int DEEPEST = 400;

  private final UnaryOperator<BigInteger> choices;
  private final Tracer tracer;
  private final IrFunction function;
  private final Supplier<AddressSpace> space;
  private int recomputed;
  private int depth;
  private String note = "";

  /** Ends an execution that spends too much on undef. */
  static final class Exhausted extends RuntimeException {
    private static final long serialVersionUID = 1;

    Exhausted() {
      super(null, null, false, false);
    }
  }

  /** Ends a trial computation at the first undef that it reads. */
  private static final class ReadsUndef extends RuntimeException {
    private static final long serialVersionUID = 1;

    ReadsUndef() {
      super(null, null, false, false);
    }
  }

  UseResolver(
      UnaryOperator<BigInteger> choices,
      Tracer tracer,
      IrFunction function,
      Supplier<AddressSpace> space) {
    this.space = space;
    this.choices = choices;
    this.tracer = tracer;
    this.function = function;
  }

  /** Returns one of the values that {@code content} may show. */
  Constant read(RegisterValue content) {
    return read(content, Reads.ALL);
  }

  /** Makes choices only for what the {@code wanted} lanes depend on. */
  private Constant read(RegisterValue content, BigInteger wanted) {
    if (content instanceof RegisterValue.Held held) {
      return held.value().hasUndef()
          ? choose(held.value(), Lane.Undef.class, wanted)
          : held.value();
    }
    if (++recomputed > MOST_RECOMPUTED || ++depth > DEEPEST) {
      throw new Exhausted();
    }
    Constant value;
    if (content instanceof RegisterValue.Limited limited) {
      value = limit(read(limited.value()), limited.type(), limited.attributes());
    } else if (content instanceof RegisterValue.Combined combined) {
      value = combined.combiner().apply(combined.parts().stream().map(this::read).toList());
    } else {
      RegisterValue.Deferred deferred = (RegisterValue.Deferred) content;
      value =
          compute(
              deferred.instruction(), deferred.operands(), wanted, part -> replay(deferred, part));
    }
    depth--;
    return value;
  }

  /** Reads a value that must be neither poison nor undef: two uses must agree. */
  Constant readDefined(RegisterValue content, String what) {
    Constant value = read(content);
    Constant again = content.isStable() ? value : read(content);
    if (value.hasPoison() || again.hasPoison()) {
      throw new UndefinedBehaviour(what + " is poison");
    }
    if (!value.equals(again)) {
      throw new UndefinedBehaviour(what + " is undef: it reads as " + value + ", then " + again);
    }
    return value;
  }

  Constant freeze(RegisterValue content) {
    return choose(read(content), Lane.Poison.class, Reads.ALL);
  }

  /** Returns the value that {@code combiner} makes from a reading of each of {@code parts}. */
  RegisterValue combine(List<RegisterValue> parts, Function<List<Constant>, Constant> combiner) {
    RegisterValue combined = new RegisterValue.Combined(parts, combiner);
    return parts.stream().allMatch(RegisterValue::isStable)
        ? new RegisterValue.Held(combiner.apply(parts.stream().map(this::read).toList()))
        : combined;
  }

  /** Executes an instruction that only computes a value. */
  RegisterValue execute(Instruction instruction, List<RegisterValue> operands) {
    boolean stable = true;
    for (RegisterValue operand : operands) {
      stable &= operand.isStable();
    }
    if (stable) {
      return new RegisterValue.Held(compute(instruction, operands, Reads.ALL, part -> choices));
    }
    Map<Integer, List<BigInteger>> chosen = new HashMap<>();
    List<BigInteger> parts =
        Floats.isNondeterministic(instruction) ? Reads.parts(instruction) : List.of();
    for (int part = 0; part < parts.size(); part++) {
      List<BigInteger> made = new ArrayList<>();
      UnaryOperator<BigInteger> recording =
          count -> {
            made.add(choices.apply(count));
            return made.get(made.size() - 1);
          };
      try {
        new UseResolver(
                count -> {
                  throw new ReadsUndef();
                },
                Tracer.NONE,
                function,
                space)
            .compute(instruction, operands, parts.get(part), unused -> recording);
        chosen.put(part, made);
      } catch (ReadsUndef e) {
        // This part chooses at each use instead.
      }
    }
    return new RegisterValue.Deferred(instruction, operands, chosen);
  }

  private UnaryOperator<BigInteger> replay(RegisterValue.Deferred deferred, int part) {
    List<BigInteger> made = deferred.chosen().get(part);
    if (made == null) {
      return choices;
    }
    Iterator<BigInteger> answers = made.iterator();
    return count -> answers.next();
  }

  /**
   * Reads the operands, applies the instruction and tells the tracer.
   *
   * @param open gives the oracle for the choices of each of the instruction's {@link Reads#parts}
   */
  private Constant compute(
      Instruction instruction,
      List<RegisterValue> operands,
      BigInteger wanted,
      IntFunction<UnaryOperator<BigInteger>> open) {
    List<Constant> values = new ArrayList<>(operands.size());
    for (Reads.Read read : Reads.of(instruction, wanted)) {
      boolean otherArm =
          read.operand() > 0
              && Floats.readsOneArm(instruction)
              && !(values.get(0).lanes().get(0) instanceof Lane.Bits condition
                  && condition.unsigned().testBit(0) == (read.operand() == 1));
      values.add(
          read.lanes().signum() == 0 || otherArm
              ? Constant.poison(instruction.operand(read.operand()).type())
              : read(operands.get(read.operand()), read.lanes()));
    }
    note = "";
    Consumer<String> notes = why -> note = why;
    FloatOperations floats =
        new FloatOperations(
            instruction,
            values,
            wanted,
            part -> new FloatArithmetic(instruction, function, open.apply(part), notes));
    Constant value =
        Operations.apply(instruction, values, function.bigEndian(), notes, floats, space);
    value = limit(value, value.type(), instruction.resultAttributes());
    if (instruction.opcode() != Opcode.ARITHMETIC_FENCE
        || !instruction.operand(0).equals(instruction.result())) {
      // The stand-in for the flags of a phi or a call is no instruction of the function.
      tracer.computed(instruction, value, note);
    }
    return value;
  }

  /** Returns the value as attributes leave it, having checked {@code noundef}. */
  RegisterValue constrain(
      RegisterValue content, Type type, List<ValueAttributes> attributes, String what) {
    RegisterValue result = content;
    PointerAttributes pointer =
        PointerAttributes.of(type.mayHoldPointer() ? attributes : List.of());
    if (attributes.stream().anyMatch(ValueAttributes::excludesValues)
        || pointer.excludesAddresses()) {
      result = convert(content, type, attributes);
    }
    if (attributes.stream().anyMatch(ValueAttributes::noundef) || pointer.impliesNoundef()) {
      return new RegisterValue.Held(readDefined(result, what));
    }
    return result;
  }

  RegisterValue convert(RegisterValue content, Type type, List<ValueAttributes> attributes) {
    return content.isStable()
        ? new RegisterValue.Held(limit(read(content), type, attributes))
        : new RegisterValue.Limited(content, type, attributes);
  }

  private Constant limit(Constant value, Type type, List<ValueAttributes> attributes) {
    boolean sameType = value.type().equals(type);
    if (sameType && attributes.isEmpty()) {
      return value;
    }
    if (Pointers.isPointers(type)) {
      PointerAttributes promised = PointerAttributes.of(attributes);
      return Pointers.map(new Constant(type, value.lanes()), pointer -> limit(pointer, promised));
    }
    int nofpclass =
        attributes.stream().mapToInt(ValueAttributes::nofpclass).reduce(0, (a, b) -> a | b);
    List<Lane> lanes = new ArrayList<>();
    for (Lane lane :
        sameType ? value.lanes() : Operations.bitcast(value, type, function.bigEndian())) {
      boolean outside =
          lane instanceof Lane.Bits bits
              && attributes.stream().anyMatch(a -> !a.allows(bits.unsigned()));
      if (outside) {
        note = lane.text(type.width()) + " is outside the range";
      }
      if (nofpclass != 0 && lane instanceof Lane.Bits bits) {
        FloatClass actual = Floats.value(Floats.format(type), bits).floatClass();
        outside = actual.isIn(nofpclass);
        note = outside ? "nofpclass excludes " + actual.keyword() : note;
      }
      lanes.add(outside ? Lane.POISON : lane);
    }
    return new Constant(type, lanes);
  }

  private Lane limit(Lane.Bits pointer, PointerAttributes promised) {
    if (promised.has("nonnull") && Pointers.address(pointer) == 0) {
      note = "the pointer is null";
    } else if (!space.get().isAligned(pointer, promised.alignment())) {
      note = "the pointer is not aligned to " + promised.alignment();
    } else {
      return pointer;
    }
    return Lane.POISON;
  }

  /** A pointer that is chosen has any address, and no provenance. */
  private Constant choose(Constant value, Class<? extends Lane> kind, BigInteger wanted) {
    List<Integer> widths = value.type().laneWidths();
    List<Lane> lanes = new ArrayList<>(value.lanes());
    for (int i = 0; i < lanes.size(); i++) {
      if (!kind.isInstance(lanes.get(i))) {
        continue;
      }
      List<Lane.Bits> among = lanes.get(i) instanceof Lane.Undef undef ? undef.among() : List.of();
      BigInteger count =
          among.isEmpty()
              ? BigInteger.ONE.shiftLeft(widths.get(i))
              : BigInteger.valueOf(among.size());
      BigInteger choice = wanted.testBit(i) ? choices.apply(count) : BigInteger.ZERO;
      lanes.set(i, among.isEmpty() ? new Lane.Bits(choice) : among.get(choice.intValue()));
      if (value.type().mayHoldPointer()
          && Type.laneTypes(value.type()).get(i).equals(Type.POINTER)) {
        lanes.set(i, Pointers.of(0, Pointers.NO_BLOCK, space.get().addressIn(choice.longValue())));
      }
    }
    return new Constant(value.type(), lanes);
  }
}
