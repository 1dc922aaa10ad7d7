package dev.soundcheck.ir;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides whether everything in a function has a meaning. */
final class Modelling {
  /** The float intrinsics that no environment bears on. */
  private static final Set<Opcode> ON_BITS =
      EnumSet.of(Opcode.FABS, Opcode.COPYSIGN, Opcode.IS_FPCLASS);

  private Modelling() {}

  static Optional<Unmodelled> firstGap(
      IrFunction function, List<Unmodelled> remarks, boolean claims) {
    List<Unmodelled> gaps = new ArrayList<>(remarks);
    gaps.removeIf(Unmodelled::onlyMayBeUndefined);
    for (Instruction instruction : function.instructions()) {
      String construct = gap(instruction, function);
      construct = construct == null ? floatGap(function, instruction, claims) : construct;
      if (construct != null) {
        gaps.add(new Unmodelled(construct, instruction.line()));
        break;
      }
    }
    if (gaps.isEmpty()) {
      return Optional.ofNullable(gap(function, claims))
          .map(construct -> new Unmodelled(construct, function.line()));
    }
    return gaps.stream().min(Comparator.comparingInt(Unmodelled::line));
  }

  private static @Nullable String gap(IrFunction function, boolean claims) {
    Declaration declaration = function.declaration();

    if (!declaration.returnType().isModelled()) {
      return "the type " + declaration.returnType();
    }
    for (Parameter parameter : declaration.parameters()) {
      if (!claims && !parameter.type().isModelled()) {
        return "the type " + parameter.type();
      }
      if (parameter.attributes().returned() && !parameter.type().equals(declaration.returnType())) {
        return "a returned argument of another type than the result";
      }
      // A claim's witness may stop before the ret that would make the whole run undefined.
      if (claims && parameter.attributes().returned() && !alwaysReturns(function, parameter)) {
        return "the attribute returned on a definition that returns another register";
      }
    }
    return null;
  }

  private static @Nullable String gap(Instruction instruction, IrFunction function) {
    if (instruction.detail() instanceof Detail.Verbatim verbatim) {
      return verbatim.construct();
    }
    if (LibraryFunction.calledBy(instruction).isPresent()
        && (instruction.call().has(FunctionAttribute.NORETURN)
            || instruction.call().returnedArgument().isPresent())) {
      return "noreturn or returned on a C library function";
    }
    if (instruction.detail() instanceof Detail.Access) {
      Type accessed =
          instruction.opcode() == Opcode.LOAD ? instruction.type() : instruction.operand(0).type();
      if (Type.laneTypes(accessed).contains(Type.Floating.X86_FP80)) {
        return "x86_fp80 in memory";
      }
    }
    if (!instruction.type().isModelled()) {
      return "the type " + instruction.type();
    }
    return gap(instruction.operands(), false, function);
  }

  /** Looks at operands, which if {@code nested} are those of a constant. */
  private static @Nullable String gap(List<Operand> operands, boolean nested, IrFunction function) {
    for (Operand operand : operands) {
      String gap = null;
      if (!operand.type().isModelled()) {
        gap = "the type " + operand.type();
      } else if (operand instanceof Operand.Opaque constant) {
        gap = "the constant " + constant.text();
      } else if (operand instanceof Operand.Address address) {
        gap = function.globals().containsKey(address.global()) ? null : "the global " + address;
      } else if (operand instanceof Operand.Expression expression) {
        gap = gap(expression.operation().operands(), true, function);
      } else if (operand instanceof Operand.Aggregate aggregate) {
        gap = gap(aggregate.members(), true, function);
      } else if (nested && operand instanceof Constant constant && constant.hasUndef()) {
        gap = "undef in a constant that holds an address";
      }
      if (gap != null) {
        return gap;
      }
    }
    return null;
  }

  private static @Nullable String floatGap(
      IrFunction function, Instruction instruction, boolean claims) {
    Map<String, String> carried = function.declaration().attributes().carried();
    boolean mathCall = LibraryFunction.calledBy(instruction).orElse(null) == LibraryFunction.MATH;
    if ((mathCall || EnumSet.range(Opcode.SIN, Opcode.SINCOS).contains(instruction.opcode()))
        && carried.entrySet().stream()
            .anyMatch(
                each ->
                    each.getKey().startsWith("denormal")
                        && !each.getValue().matches("(ieee|,)*"))) {
      return "a math function where denormals may be flushed";
    }
    if (mathCall && instruction.call().attributes().carried().containsKey("strictfp")) {
      return "a strictfp call of a math function";
    }
    if (instruction.opcode().shape().isFloatingPoint() || mathCall) {
      boolean dynamic = carried.values().stream().anyMatch(value -> value.contains("dynamic"));
      // An instruction has the default environment anywhere, but a call may heed the caller's.
      boolean call =
          mathCall
              || (instruction.opcode().isIntrinsic() && !ON_BITS.contains(instruction.opcode()));
      return call && carried.containsKey("strictfp")
          ? instruction.opcode().mnemonic() + " in a strictfp function"
          : claims && dynamic ? "a dynamic denormal mode" : null;
    }
    // These targets add NaN payloads of their own, which only a bitcast can look into.
    boolean looksIntoNaN =
        instruction.opcode() == Opcode.BITCAST
            && Type.scalarOf(instruction.operand(0).type()) instanceof Type.Floating
            && function.triple().matches("(wasm|sparc|mips).*");
    return looksIntoNaN ? "a bitcast of a float on this target" : null;
  }

  private static boolean alwaysReturns(IrFunction function, Parameter parameter) {
    return function.instructions().stream()
        .allMatch(i -> i.opcode() != Opcode.RET || i.operands().contains(parameter.register()));
  }
}
