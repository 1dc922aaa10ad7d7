package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DenormalMode;
import dev.soundcheck.ir.internal.Floats;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a function's attributes say of the floating-point environment in which it runs. */
public final class FloatEnvironments {
  /** With the value "true", each lets LLVM act as if every instruction had some fast-math flag. */
  private static final List<String> LICENCES =
      List.of(
          "approx-func-fp-math",
          "less-precise-fpmad",
          "no-infs-fp-math",
          "no-nans-fp-math",
          "no-signed-zeros-fp-math",
          "unsafe-fp-math");

  private FloatEnvironments() {}

  /** Returns an attribute of a function with floats that could excuse any difference in them. */
  static Optional<String> licence(IrFunction function) {
    return LICENCES.stream()
        .filter(name -> "true".equals(carried(function).get(name)) && Floats.occurIn(function))
        .findFirst()
        .map(name -> "the attribute \"" + name + "\" is not modelled");
  }

  /**
   * A {@code strictfp} function may gain no float instruction that may trap. One that may have
   * moved past a branch or a call counts as gained.
   */
  static Optional<String> newTrap(IrFunction source, IrFunction target) {
    if (!carried(source).containsKey("strictfp")) {
      return Optional.empty();
    }
    List<Opcode> unused = new ArrayList<>();
    source.instructions().forEach(instruction -> unused.add(instruction.opcode()));
    if (source.blocks().size() > 1 || unused.contains(Opcode.CALL)) {
      unused.clear();
    }
    for (Instruction instruction : target.instructions()) {
      Opcode opcode = instruction.opcode();
      if (mayTrap(opcode) && !unused.remove(opcode)) {
        return Optional.of(
            "a new or moved " + opcode.mnemonic() + " in a strictfp function is not modelled");
      }
    }
    return Optional.empty();
  }

  private static boolean mayTrap(Opcode opcode) {
    return switch (opcode) {
      case FNEG, FABS, COPYSIGN, IS_FPCLASS -> false;
      default -> opcode.shape().isFloatingPoint();
    };
  }

  /** Returns whether a function computes with floats under a dynamic denormal mode. */
  public static boolean isDynamic(IrFunction function) {
    return (DenormalMode.of(function, Type.Floating.FLOAT).isDynamic()
            || DenormalMode.of(function, Type.Floating.DOUBLE).isDynamic())
        && Floats.occurIn(function);
  }

  /**
   * Returns the function under each mode that one of its dynamic denormal modes may be at run time.
   * Two functions with the same attributes get the same modes, in the same order.
   */
  public static List<IrFunction> instances(IrFunction function) {
    String name =
        DenormalMode.of(function, Type.Floating.DOUBLE).isDynamic()
            ? DenormalMode.ATTRIBUTE
            : DenormalMode.FLOAT_ATTRIBUTE;
    DenormalMode mode = DenormalMode.parse(carried(function).getOrDefault(name, ""));
    FunctionAttributes old = function.declaration().attributes();
    List<IrFunction> instances = new ArrayList<>();
    for (DenormalMode.Kind kind : DenormalMode.Kind.values()) {
      if (kind != DenormalMode.Kind.DYNAMIC) {
        Map<String, String> changed = new HashMap<>(old.carried());
        boolean input = mode.input() == DenormalMode.Kind.DYNAMIC;
        changed.put(
            name,
            (input ? new DenormalMode(mode.output(), kind) : new DenormalMode(kind, mode.input()))
                .toString());
        instances.add(
            function.withDeclaration(
                function
                    .declaration()
                    .withAttributes(
                        new FunctionAttributes(old.modelled(), old.promises(), changed))));
      }
    }
    return instances;
  }

  private static Map<String, String> carried(IrFunction function) {
    return function.declaration().attributes().carried();
  }
}
