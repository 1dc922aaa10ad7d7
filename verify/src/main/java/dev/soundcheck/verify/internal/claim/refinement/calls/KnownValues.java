package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Indices;
import dev.soundcheck.ir.internal.Initializer;
import dev.soundcheck.ir.internal.PointerAttributes;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** What can be told of a function's operands without running it, such as its constant strings. */
final class KnownValues {
  /** The longest string that is read. */
  private static final int MOST_BYTES = 4096;

  private record Place(Global global, long offset) {}

  private final IrFunction function;
  private final DataLayout layout;
  private final Map<String, Instruction> definitions = new HashMap<>();

  /** The function must have a data layout. */
  KnownValues(IrFunction function) {
    this.function = function;
    this.layout = DataLayout.of(function).orElseThrow();
    // Unreachable code may define a value by itself.
    for (Block block : new ControlFlow(function).reversePostOrder()) {
      block.instructions().forEach(each -> definitions.put(each.name(), each));
    }
  }

  /** Returns the value of a constant integer, or the address of a constant pointer such as null. */
  static Optional<BigInteger> unsigned(Operand operand) {
    return operand instanceof Constant constant
            && constant.lanes().size() == 1
            && constant.lanes().get(0) instanceof Lane.Bits bits
        ? Optional.of(bits.unsigned())
        : Optional.empty();
  }

  static boolean isZero(Operand operand) {
    return unsigned(operand).filter(value -> value.signum() == 0).isPresent();
  }

  /** Returns the text up to the null character at a pointer, with one character for each byte. */
  Optional<String> string(Operand pointer) {
    String known = bytes(pointer, MOST_BYTES, true);
    return known.endsWith("\0")
        ? Optional.of(known.substring(0, known.length() - 1))
        : Optional.empty();
  }

  /** Returns {@code count} constant bytes at a pointer. */
  Optional<String> bytes(Operand pointer, BigInteger count) {
    return Optional.of(bytes(pointer, count.min(BigInteger.valueOf(MOST_BYTES)).intValue(), false))
        .filter(known -> count.equals(BigInteger.valueOf(known.length())));
  }

  /** Returns how many bytes can be read at most, if a pointer is surely into a constant. */
  Optional<Long> extent(Operand pointer) {
    long most = 0;
    for (Operand object : objects(pointer)) {
      Optional<Global> global = constant(object);
      if (global.isEmpty()) {
        return Optional.empty();
      }
      most = Math.max(most, layout.allocSize(global.get().type()));
    }
    return Optional.of(most - place(pointer).map(Place::offset).orElse(0L));
  }

  /** Returns whether a pointer may be into the function's own stack. */
  boolean mayBeOnStack(Operand pointer) {
    return objects(pointer).stream()
        .anyMatch(
            object ->
                object instanceof Register
                    && function.parameters().stream()
                        .noneMatch(
                            parameter ->
                                parameter.register().equals(object)
                                    && PointerAttributes.of(parameter).byval().isEmpty()));
  }

  /** Returns the values on which a pointer is based, as LLVM's getUnderlyingObjects does. */
  private Set<Operand> objects(Operand pointer) {
    Set<Operand> seen = new HashSet<>();
    Set<Operand> objects = new HashSet<>();
    Deque<Operand> pending = new ArrayDeque<>(List.of(pointer));
    while (!pending.isEmpty()) {
      Operand next = pending.remove();
      Instruction made = definition(next).orElse(null);
      if (!seen.add(next)) {
        continue;
      }
      if (made != null && (made.opcode() == Opcode.GEP || made.opcode() == Opcode.PTRMASK)) {
        pending.add(made.operand(0));
      } else if (made != null && (made.opcode() == Opcode.SELECT || made.opcode() == Opcode.PHI)) {
        made.operands().stream().filter(o -> o.type().equals(made.type())).forEach(pending::add);
      } else {
        objects.add(next);
      }
    }
    return objects;
  }

  /** Returns the instruction or constant expression that computes an operand. */
  Optional<Instruction> definition(Operand operand) {
    return operand instanceof Operand.Expression expression
        ? Optional.of(expression.operation())
        : Optional.ofNullable(
            operand instanceof Register register ? definitions.get(register.name()) : null);
  }

  private Optional<Global> constant(Operand operand) {
    return Optional.ofNullable(
            operand instanceof Operand.Address address
                ? function.globals().get(address.global())
                : null)
        .filter(Initializer::isKnown);
  }

  /** Returns the known bytes from a pointer on. */
  private String bytes(Operand pointer, int most, boolean untilNull) {
    StringBuilder text = new StringBuilder();
    Place start = place(pointer).orElse(null);
    while (start != null && text.length() < most) {
      OptionalInt next = byteAt(start.global(), start.offset() + text.length());
      next.ifPresent(value -> text.append((char) value));
      if (next.isEmpty() || (untilNull && next.getAsInt() == 0)) {
        break;
      }
    }
    return text.toString();
  }

  /** Each step must stay inside the global, so that no flag can make the pointer poison. */
  private Optional<Place> place(Operand pointer) {
    Instruction made = definition(pointer).orElse(null);
    if (made == null) {
      return constant(pointer).map(global -> new Place(global, 0));
    }
    if (made.opcode() == Opcode.PTRMASK
        && made.operand(1).equals(Constant.of(made.operand(1).type(), -1))) {
      return place(made.operand(0));
    }
    Place base =
        made.opcode() == Opcode.GEP && made.type().equals(Type.POINTER)
            ? place(made.operand(0)).orElse(null)
            : null;
    if (base == null) {
      return Optional.empty();
    }
    BigInteger offset = BigInteger.valueOf(base.offset());
    for (Indices.Step step : Indices.of(made, layout)) {
      Operand index = made.operand(step.operand());
      BigInteger count = step.isField() ? BigInteger.ONE : unsigned(index).orElse(null);
      if (count == null || (!step.isField() && count.testBit(index.type().width() - 1))) {
        return Optional.empty();
      }
      offset = offset.add(count.multiply(BigInteger.valueOf(step.bytes())));
    }
    return offset.compareTo(BigInteger.valueOf(layout.storeSize(base.global().type()))) <= 0
        ? Optional.of(new Place(base.global(), offset.longValue()))
        : Optional.empty();
  }

  private OptionalInt byteAt(Global global, long offset) {
    Initializer.Part part = Initializer.partAt(global, offset, layout).orElse(null);
    BigInteger value = part == null ? null : unsigned(part.value()).orElse(null);
    if (part == null
        || value == null
        || !(part.value().type() instanceof Type.Int type)
        || type.width() % Byte.SIZE != 0) {
      return OptionalInt.empty();
    }
    int index = (int) (offset - part.offset());
    int shift = layout.isBigEndian() ? type.width() - Byte.SIZE * (index + 1) : Byte.SIZE * index;
    return OptionalInt.of(value.shiftRight(shift).intValue() & 0xff);
  }
}
