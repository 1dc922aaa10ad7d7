package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.ir.internal.Reads;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Applies an instruction that only computes a value to operands that are free of undef. */
final class Operations {
  private final Instruction instruction;
  private final List<Constant> operands;
  private final Consumer<String> notes;

  private Operations(Instruction instruction, List<Constant> operands, Consumer<String> notes) {
    this.instruction = instruction;
    this.operands = operands;
    this.notes = notes;
  }

  /**
   * Returns the result.
   *
   * @param operands as {@link Reads#of} lists them
   */
  static Constant apply(
      Instruction instruction,
      List<Constant> operands,
      boolean bigEndian,
      Consumer<String> notes,
      FloatOperations floats,
      Supplier<AddressSpace> space) {
    Operations operations = new Operations(instruction, operands, notes);
    return new Constant(
        instruction.type(),
        operations.result(
            bigEndian, floats, () -> new PointerArithmetic(space.get(), instruction, notes)));
  }

  private List<Lane> result(
      boolean bigEndian, FloatOperations floats, Supplier<PointerArithmetic> pointers) {
    Opcode opcode = instruction.opcode();
    return switch (opcode.shape()) {
      case UNARY -> eachLane(x -> arithmetic().unary(opcode, x.get(0)));
      case BINARY -> binary();
      case TERNARY -> eachLane(x -> arithmetic().funnel(opcode, x.get(0), x.get(1), x.get(2)));
      case COMPARE ->
          Pointers.isPointers(operands.get(0).type())
              ? eachLane(x -> pointers.get().compare(x.get(0), x.get(1)))
              : eachLane(x -> arithmetic().compare(instruction.comparison(), x.get(0), x.get(1)));
      case GEP -> eachLane(x -> pointers.get().elementPointer(x));
      case PTR_TO_INT -> eachLane(x -> pointers.get().toInteger(x.get(0)));
      case INT_TO_PTR -> eachLane(x -> pointers.get().fromInteger(x.get(0)));
      case PTR_MASK -> eachLane(x -> pointers.get().mask(x.get(0), x.get(1)));
      case THREE_WAY -> eachLane(this::threeWay);
      case WITH_OVERFLOW -> withOverflow();
      case EXTEND, TRUNCATE ->
          eachLane(x -> arithmetic().cast(opcode, x.get(0), instruction.type().width()));
      case BITCAST -> bitcast(operands.get(0), instruction.type(), bigEndian);
      case REDUCE -> List.of(lanes(0).stream().reduce(this::reduce).orElseThrow());
      case SELECT -> instruction.flags().isEmpty() ? select() : floats.pass(select());
      case FLOAT_UNARY,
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
          FLOAT_FOLD ->
          floats.result();
      case EXTRACT_ELEMENT -> List.of(index(1) < 0 ? Lane.POISON : lanes(0).get(index(1)));
      case INSERT_ELEMENT ->
          index(2) < 0 ? Constant.poison(instruction.type()).lanes() : insert(index(2));
      case SHUFFLE -> shuffle();
      case EXTRACT_VALUE ->
          lanes(0).subList(field(), field() + instruction.type().laneWidths().size());
      case INSERT_VALUE -> insert(field());
      case CALL -> MathCalls.isMathCall(instruction) ? floats.result() : library();
      case FREEZE,
          PHI,
          ASSUME,
          TRAP,
          LOAD,
          STORE,
          BRANCH,
          SWITCH,
          RETURN,
          UNREACHABLE,
          OPAQUE,
          ALLOCA ->
          throw new IllegalArgumentException(opcode + " does more than compute a value");
    };
  }

  private Arithmetic arithmetic() {
    return new Arithmetic(operands.get(0).type().width(), instruction.flags(), notes);
  }

  private List<Lane> lanes(int operand) {
    return operands.get(operand).lanes();
  }

  /**
   * Applies {@code operation} to each lane in which no operand is poison. A scalar serves every
   * lane.
   */
  private List<Lane> eachLane(Function<List<Lane.Bits>, Lane> operation) {
    List<Lane> result = new ArrayList<>();
    int count =
        instruction.opcode() == Opcode.GEP
            ? instruction.type().laneWidths().size()
            : lanes(0).size();
    for (int lane = 0; lane < count; lane++) {
      List<Lane.Bits> arguments = new ArrayList<>(operands.size());
      for (Constant operand : operands) {
        if (operand.lanes().get(lane % operand.lanes().size()) instanceof Lane.Bits bits) {
          arguments.add(bits);
        }
      }
      result.add(arguments.size() == operands.size() ? operation.apply(arguments) : Lane.POISON);
    }
    return result;
  }

  private List<Lane> binary() {
    Opcode opcode = instruction.opcode();
    if (opcode == Opcode.EXPECT) {
      return lanes(0);
    }
    if (opcode.isDivision()) {
      for (int lane = 0; lane < lanes(0).size(); lane++) {
        arithmetic().checkDivision(opcode, lanes(0).get(lane), lanes(1).get(lane));
      }
    }
    return eachLane(x -> arithmetic().binary(opcode, x.get(0), x.get(1)));
  }

  private Lane threeWay(List<Lane.Bits> x) {
    int order = arithmetic().order(instruction.opcode() == Opcode.SCMP, x.get(0), x.get(1));
    return Lane.of(instruction.type().width(), BigInteger.valueOf(order));
  }

  private List<Lane> withOverflow() {
    Opcode opcode = instruction.opcode();
    List<Lane> result = eachLane(x -> arithmetic().binary(opcode.underlying(), x.get(0), x.get(1)));
    result.addAll(eachLane(x -> arithmetic().overflows(opcode, x.get(0), x.get(1))));
    return result;
  }

  private Lane reduce(Lane x, Lane y) {
    return x instanceof Lane.Bits a && y instanceof Lane.Bits b
        ? arithmetic().binary(instruction.opcode().underlying(), a, b)
        : Lane.POISON;
  }

  /** A lane of the result is poison if any of its bits comes from a poison lane. */
  static List<Lane> bitcast(Constant value, Type to, boolean bigEndian) {
    int from = value.type().laneWidths().get(0);
    int width = to.laneWidths().get(0);
    List<Lane> source = new ArrayList<>(value.lanes());
    if (bigEndian) {
      Collections.reverse(source);
    }
    BigInteger bits = BigInteger.ZERO;
    for (int i = 0; i < source.size(); i++) {
      if (source.get(i) instanceof Lane.Bits lane) {
        bits = bits.or(lane.unsigned().shiftLeft(i * from));
      }
    }
    List<Lane> result = new ArrayList<>();
    for (int low = 0; low < source.size() * from; low += width) {
      boolean poison =
          source.subList(low / from, (low + width - 1) / from + 1).contains(Lane.POISON);
      result.add(poison ? Lane.POISON : Lane.of(width, bits.shiftRight(low)));
    }
    if (bigEndian) {
      Collections.reverse(result);
    }
    return result;
  }

  private List<Lane> select() {
    List<Lane> result = new ArrayList<>();
    for (int lane = 0; lane < lanes(1).size(); lane++) {
      Lane condition = lanes(0).get(operands.get(0).type() instanceof Type.Vector ? lane : 0);
      result.add(
          condition instanceof Lane.Bits bits
              ? lanes(bits.unsigned().signum() != 0 ? 1 : 2).get(lane)
              : Lane.POISON);
    }
    return result;
  }

  /** Returns the lane that an operand names, or -1 if it is poison or out of range. */
  private int index(int operand) {
    if (!(lanes(operand).get(0) instanceof Lane.Bits index)) {
      return -1;
    }
    if (index.unsigned().compareTo(BigInteger.valueOf(lanes(0).size())) >= 0) {
      notes.accept("there is no lane " + index.unsigned());
      return -1;
    }
    return index.unsigned().intValue();
  }

  private int field() {
    return Aggregates.laneOffset(operands.get(0).type(), instruction.indices());
  }

  private List<Lane> insert(int offset) {
    List<Lane> result = new ArrayList<>(lanes(0));
    Collections.copy(result.subList(offset, result.size()), lanes(1));
    return result;
  }

  private List<Lane> shuffle() {
    List<Lane> result = new ArrayList<>();
    for (int index : instruction.indices()) {
      List<Lane> read = lanes(result.size());
      result.add(index < 0 ? Lane.POISON : read.get(index % read.size()));
    }
    return result;
  }

  private List<Lane> library() {
    LibraryFunction function = LibraryFunction.calledBy(instruction).orElseThrow();
    return eachLane(x -> arithmetic().library(function, x.get(0), instruction.type().width()));
  }
}
