package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.softfloat.internal.MathFunction;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives calls to C's math library their meaning. Such a call stays a call in the IR, and is lowered
 * to an intrinsic or a {@link MathFunction} only where it is run or encoded.
 */
public final class MathCalls {
  /** The names that LLVM knows, with or without a meaning here. */
  private static final Pattern KNOWN =
      Pattern.compile(
          "_{0,2}(a?(sin|cos|tan)h?|atan2|(sin|cos|sincos)pi|cabs|cbrt|ceil|copysign|erfc?"
              + "|exp(2|10|m1)?|fabs|fdim|floor|fma|fm(ax|in)(imum(_num)?)?|fmod|hypot|i?logb|ldexp"
              + "|l{0,2}(rint|round)|log(2|10|1p)?|nearbyint|next(after|toward)|pow|remainder"
              + "|roundeven|scalbl?n|sqrt|[lt]gamma|trunc)[fl]?(_finite|_stret)?");

  /** With the value "true", this function attribute allows any math library. */
  private static final String APPROXIMATE = "approx-func-fp-math";

  /**
   * What a C function computes.
   *
   * @param opcode the intrinsic that means the same, or else {@link Opcode#CALL}
   */
  private record Meaning(Opcode opcode, @Nullable MathFunction function) {}

  /** By the name of the {@code double} form. */
  private static final Map<String, Meaning> MEANINGS = meanings();

  private MathCalls() {}

  private static Map<String, Meaning> meanings() {
    Map<String, Opcode> opcodes = new HashMap<>();
    for (Opcode opcode : Opcode.values()) {
      if (opcode.isIntrinsic() && opcode.shape().isFloatingPoint()) {
        opcodes.put(opcode.mnemonic().substring("llvm.".length()), opcode);
      }
    }
    opcodes.keySet().removeIf(name -> !KNOWN.matcher(name).matches());
    opcodes.putAll(
        Map.of(
            "fmod", Opcode.FREM,
            "fmin", Opcode.MINNUM,
            "fmax", Opcode.MAXNUM,
            "fminimum", Opcode.MINIMUM,
            "fmaximum", Opcode.MAXIMUM,
            "fminimum_num", Opcode.MINIMUMNUM,
            "fmaximum_num", Opcode.MAXIMUMNUM,
            "scalbn", Opcode.LDEXP,
            "scalbln", Opcode.LDEXP));
    Map<String, Meaning> meanings = new HashMap<>();
    opcodes.forEach((name, opcode) -> meanings.put(name, new Meaning(opcode, null)));
    for (MathFunction function : MathFunction.values()) {
      String name = function.name().toLowerCase(Locale.ROOT);
      meanings.put(name, new Meaning(opcodes.getOrDefault(name, Opcode.CALL), function));
    }
    meanings.put("ilogb", new Meaning(Opcode.CALL, MathFunction.LOGB));
    return Map.copyOf(meanings);
  }

  /** Returns whether LLVM may take a function of this name for one of the math library. */
  public static boolean isKnownName(String name) {
    return KNOWN.matcher(name).matches();
  }

  /** Returns whether this calls a modelled math function, by its name and prototype. */
  public static boolean isMathCall(Instruction instruction) {
    return LibraryFunction.calledBy(instruction).orElse(null) == LibraryFunction.MATH;
  }

  /**
   * Returns the intrinsic, or the {@code frem}, that a call means, with the same name, operands and
   * flags. Any other instruction is returned as it is.
   */
  public static Instruction lowered(Instruction instruction) {
    Meaning meaning = meaning(instruction);
    if (meaning == null || meaning.opcode() == Opcode.CALL) {
      return instruction;
    }
    Set<Flag> flags = new HashSet<>(instruction.flags());
    // C leaves the order of zeros open in fmin and fmax, and LLVM lowers them with nsz.
    if (meaning.opcode() == Opcode.MINNUM || meaning.opcode() == Opcode.MAXNUM) {
      flags.add(Flag.NSZ);
    }
    return new Instruction(
        meaning.opcode(),
        instruction.name(),
        instruction.type(),
        instruction.operands(),
        flags,
        Detail.NONE,
        instruction.metadata(),
        instruction.line());
  }

  /** Returns the function that a call or an intrinsic computes. For {@code ilogb} that is logb. */
  public static Optional<MathFunction> function(Instruction instruction) {
    Meaning meaning = meaning(instruction);
    return meaning != null
        ? Optional.ofNullable(meaning.function())
        : function(instruction.opcode());
  }

  /** Returns the function that {@code opcode} computes, as a whole or a part of an instruction. */
  public static MathFunction function(Opcode opcode, Instruction instruction) {
    return function(opcode).or(() -> function(instruction)).orElseThrow();
  }

  /** Returns whether a function's math library is taken to round correctly. */
  public static boolean isCorrectlyRounded(IrFunction function) {
    return !"true".equals(function.declaration().attributes().carried().get(APPROXIMATE));
  }

  /** Returns the function with a math library of which only C's Annex F is known. */
  public static IrFunction withAnyLibrary(IrFunction function) {
    FunctionAttributes old = function.declaration().attributes();
    Map<String, String> carried = new HashMap<>(old.carried());
    carried.put(APPROXIMATE, "true");
    return function.withDeclaration(
        function
            .declaration()
            .withAttributes(new FunctionAttributes(old.modelled(), old.promises(), carried)));
  }

  private static Optional<MathFunction> function(Opcode opcode) {
    return Optional.of(opcode)
        .filter(Opcode::isIntrinsic)
        .map(intrinsic -> MEANINGS.get(intrinsic.mnemonic().substring("llvm.".length())))
        .map(Meaning::function);
  }

  /** Returns whether an instruction of either function {@link #isUninterpreted}. */
  public static boolean occurIn(IrFunction source, IrFunction target) {
    return source.instructions().stream().anyMatch(MathCalls::isUninterpreted)
        || target.instructions().stream().anyMatch(MathCalls::isUninterpreted);
  }

  /** Returns whether libraries may differ on the result, or the solver has no operator for it. */
  public static boolean isUninterpreted(Instruction instruction) {
    return instruction.opcode() == Opcode.POWI
        || instruction.opcode() == Opcode.SINCOS
        || function(instruction).isPresent();
  }

  /** Returns whether this is a math call that some arguments may make set {@code errno}. */
  public static boolean maySetErrno(Instruction instruction) {
    Meaning meaning = meaning(instruction);
    if (meaning == null) {
      return false;
    }
    MemoryEffects effects = instruction.call().memory();
    return effects.with(MemoryEffects.Location.ARGMEM, MemoryEffects.Access.NONE).mayWrite()
        && switch (meaning.opcode()) {
          case SQRT, FREM, FMA, LDEXP, LRINT, LLRINT, LROUND, LLROUND -> true;
          default -> meaning.function() != null;
        };
  }

  private static @Nullable Meaning meaning(Instruction call) {
    if (!isMathCall(call)) {
      return null;
    }
    String name = call.call().callee().name();
    return MEANINGS.getOrDefault(name, MEANINGS.get(name.substring(0, name.length() - 1)));
  }
}
