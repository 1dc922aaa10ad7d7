package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.softfloat.internal.FloatLiterals;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Values as a person reads them, in witnesses and traces. A float is its shortest decimal with its
 * class, and a NaN has its bits too: {@code 0.1 (pnorm)}, {@code -nan (qnan 0xFFC00000)}. The rest
 * is as LLVM writes it. This is not IR, but {@code IrReader.constant} reads it back bit for bit.
 */
public final class ValueText {
  private ValueText() {}

  /** Returns a value of any type, without the type before it. */
  public static String of(Constant value) {
    Type type = value.type();
    List<Lane> lanes = value.lanes();
    if (!Floats.occurIn(type)
        || value.equals(Constant.poison(type))
        || value.equals(Constant.undef(type))) {
      return value.toString();
    }
    if (type instanceof Type.Floating format) {
      return lanes.get(0) instanceof Lane.Undef undef
          ? undef.among().stream()
              .map(bits -> of(Floats.value(format, bits)))
              .collect(Collectors.joining("|", "undef(", ")"))
          : of(Floats.value(format, (Lane.Bits) lanes.get(0)));
    }
    StringJoiner text =
        type instanceof Type.Struct struct
            ? new StringJoiner(", ", struct.packed() ? "<{ " : "{ ", struct.packed() ? " }>" : " }")
            : type instanceof Type.Array
                ? new StringJoiner(", ", "[", "]")
                : new StringJoiner(", ", "<", ">");
    int offset = 0;
    for (Type part : Aggregates.members(type)) {
      int end = offset + part.laneWidths().size();
      text.add(part + " " + of(new Constant(part, lanes.subList(offset, end))));
      offset = end;
    }
    return text.toString();
  }

  /** Returns one float. */
  public static String of(SoftFloat x) {
    String bits = x.isNaN() ? " " + FloatLiterals.bits(x) : "";
    return FloatLiterals.decimal(x) + " (" + x.floatClass().keyword() + bits + ")";
  }
}
