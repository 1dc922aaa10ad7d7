package dev.soundcheck.ir.internal;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Says how an instruction reads its operands, which matters when they depend on undef.
 *
 * <p>Each operand is read once, except that each lane of a shuffle is a use of its own. Lanes on
 * which the wanted part of the result does not depend are left unread, or shuffles of shuffles
 * would multiply their choices. A set of lanes is a bit mask.
 */
public final class Reads {
  /** Every lane. */
  public static final BigInteger ALL = ONE.negate();

  /** One read of an operand, for some of its lanes or for none. */
  public record Read(int operand, BigInteger lanes) {}

  private Reads() {}

  /**
   * Returns, in order, the reads that give the {@code wanted} lanes of an instruction that only
   * computes a value: one for each operand, or for each lane of a shuffle.
   */
  public static List<Read> of(Instruction instruction, BigInteger wanted) {
    List<Read> reads = new ArrayList<>(instruction.operands().size());
    if (instruction.opcode() == Opcode.SHUFFLE) {
      int lanes = instruction.operand(0).type().laneWidths().size();
      for (int index : instruction.indices()) {
        boolean read = index >= 0 && wanted.testBit(reads.size());
        reads.add(read ? new Read(index / lanes, ONE.shiftLeft(index % lanes)) : new Read(0, ZERO));
      }
      return reads;
    }
    for (int operand = 0; operand < instruction.operands().size(); operand++) {
      reads.add(new Read(operand, lanes(instruction, operand, wanted)));
    }
    return reads;
  }

  /**
   * Returns the sets of lanes for which a floating-point instruction makes its choices apart: each
   * lane of a vector, or else the whole result. A part that depends on no undef chooses once, when
   * the instruction is executed. Any other is computed anew at each use, with new choices.
   */
  public static List<BigInteger> parts(Instruction instruction) {
    return Type.isVector(instruction.type())
        ? IntStream.range(0, instruction.type().laneWidths().size())
            .mapToObj(ONE::shiftLeft)
            .toList()
        : List.of(ALL);
  }

  private static BigInteger lanes(Instruction instruction, int operand, BigInteger wanted) {
    boolean vector = Type.isVector(instruction.operand(operand).type());
    return switch (instruction.opcode().shape()) {
      // Any lane of a division can make it undefined.
      case UNARY,
          BINARY,
          TERNARY,
          COMPARE,
          THREE_WAY,
          EXTEND,
          TRUNCATE,
          SELECT,
          GEP,
          PTR_TO_INT,
          INT_TO_PTR,
          PTR_MASK ->
          vector && !instruction.opcode().isDivision() ? wanted : ALL;
      case FLOAT_BINARY,
          FLOAT_TERNARY,
          FLOAT_COMPARE,
          FLOAT_CLASS,
          FLOAT_CAST,
          FLOAT_TO_INT,
          INT_TO_FLOAT,
          FLOAT_SCALE ->
          vector ? wanted : ALL;
      case FLOAT_UNARY -> vector && operand == 0 ? wanted : ALL;
      case EXTRACT_ELEMENT -> operand == 0 ? named(instruction, 1) : ALL;
      case INSERT_ELEMENT -> {
        BigInteger lane = named(instruction, 2);
        if (operand == 0) {
          yield lane.equals(ALL) ? wanted : wanted.andNot(lane);
        }
        yield operand == 1 && wanted.and(lane).signum() == 0 ? ZERO : ALL;
      }
      case EXTRACT_VALUE, INSERT_VALUE -> ofStruct(instruction, operand, wanted);
      default -> ALL;
    };
  }

  /**
   * An undef in an unread field must not make a float operation choose anew. A struct without
   * floats is read whole, which is the order of choices in stored counterexamples.
   */
  private static BigInteger ofStruct(Instruction instruction, int operand, BigInteger wanted) {
    Type aggregate = instruction.operand(0).type();
    if (!Floats.occurIn(aggregate)) {
      return ALL;
    }
    boolean extracts = instruction.opcode() == Opcode.EXTRACT_VALUE;
    Type field = extracts ? instruction.type() : instruction.operand(1).type();
    BigInteger mask = ONE.shiftLeft(field.laneWidths().size()).subtract(ONE);
    int offset = Aggregates.laneOffset(aggregate, instruction.indices());
    if (extracts) {
      return wanted.and(mask).shiftLeft(offset);
    }
    return operand == 0
        ? wanted.andNot(mask.shiftLeft(offset))
        : wanted.shiftRight(offset).and(mask);
  }

  /** Returns the lanes that an index operand may name. */
  private static BigInteger named(Instruction instruction, int operand) {
    BigInteger count = BigInteger.valueOf(instruction.operand(0).type().laneWidths().size());
    return instruction.operand(operand) instanceof Constant constant
            && constant.lanes().get(0) instanceof Lane.Bits index
            && index.unsigned().compareTo(count) < 0
        ? ONE.shiftLeft(index.unsigned().intValue())
        : ALL;
  }
}
