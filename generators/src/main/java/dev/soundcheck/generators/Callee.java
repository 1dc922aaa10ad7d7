package dev.soundcheck.generators;

import static dev.soundcheck.ir.FunctionAttribute.NOUNWIND;
import static dev.soundcheck.ir.FunctionAttribute.READNONE;
import static dev.soundcheck.ir.FunctionAttribute.WILLRETURN;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The declared functions that generated code calls. A name fixes the type and the attributes, so
 * any generated functions can share a module.
 */
enum Callee {
  USE(FunctionAttributes.NONE),
  NOTE(FunctionAttributes.of(WILLRETURN, NOUNWIND)),
  GET(FunctionAttributes.NONE),
  PURE(FunctionAttributes.of(READNONE, WILLRETURN, NOUNWIND));

  @SuppressWarnings("ImmutableEnumChecker") // The record copies its set and its list.
  private final FunctionAttributes attributes;

  Callee(FunctionAttributes attributes) {
    this.attributes = attributes;
  }

  /** Returns a call that lacks its operands. */
  Instruction call(Type result, Type... parameters) {
    StringBuilder name = new StringBuilder(name().toLowerCase(Locale.ROOT));
    Stream.concat(Stream.of(result), Stream.of(parameters))
        .filter(type -> !type.equals(Type.VOID))
        .forEach(type -> name.append('.').append(suffix(type)));
    List<Parameter> declared = Stream.of(parameters).map(type -> Parameter.of("", type)).toList();
    Declaration callee =
        Declaration.of(name.toString(), result, declared).withAttributes(attributes);
    return Instruction.of(Opcode.CALL, "", result).withDetail(Detail.Call.to(callee));
  }

  private static String suffix(Type type) {
    return Type.isVector(type)
        ? "v" + type.laneWidths().size() + Type.scalarOf(type)
        : type.toString();
  }
}
