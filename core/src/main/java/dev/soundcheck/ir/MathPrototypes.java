package dev.soundcheck.ir;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The prototypes of the modelled functions of {@code <math.h>}. */
final class MathPrototypes {
  /**
   * By the name of the {@code double} form, the result and then the parameters: {@code f} for the
   * float type, {@code i} for int, {@code l} for long, and {@code q} for long long.
   */
  private static final Map<String, String> PROTOTYPES = prototypes();

  private MathPrototypes() {}

  private static Map<String, String> prototypes() {
    Map<String, String> prototypes = new HashMap<>();
    Map.of(
            "ff",
            "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf exp exp10 exp2 expm1 fabs"
                + " floor log log10 log1p log2 logb nearbyint rint round roundeven sin sinh sqrt"
                + " tan tanh trunc",
            "fff",
            "atan2 copysign fdim fmax fmaximum fmaximum_num fmin fminimum fminimum_num fmod"
                + " nextafter pow remainder",
            "ffff",
            "fma",
            "ffi",
            "ldexp scalbn",
            "ffl",
            "scalbln",
            "if",
            "ilogb",
            "lf",
            "lrint lround",
            "qf",
            "llrint llround")
        .forEach(
            (types, names) ->
                List.of(names.split(" ", -1)).forEach(name -> prototypes.put(name, types)));
    return Map.copyOf(prototypes);
  }

  /** Returns whether a call has the name and the types of one of the three forms of a function. */
  static boolean match(Instruction call) {
    if (call.operands().isEmpty() || !(call.operand(0).type() instanceof Type.Floating format)) {
      return false;
    }
    String name = call.call().callee().name();
    String prototype = format.equals(Type.Floating.DOUBLE) ? PROTOTYPES.get(name) : null;
    // On some targets a long double is a double.
    boolean isLong = format.precision() >= Type.Floating.DOUBLE.precision();
    if (prototype == null
        && (isLong
            ? name.endsWith("l")
            : format.equals(Type.Floating.FLOAT) && name.endsWith("f"))) {
      prototype = PROTOTYPES.get(name.substring(0, name.length() - 1));
    }
    if (prototype == null || prototype.length() != call.operands().size() + 1) {
      return false;
    }
    for (int i = 0; i < prototype.length(); i++) {
      if (!fits(prototype.charAt(i), i == 0 ? call.type() : call.operand(i - 1).type(), format)) {
        return false;
      }
    }
    return true;
  }

  private static boolean fits(char letter, Type type, Type format) {
    return letter == 'f'
        ? type.equals(format)
        : (letter != 'q' && type.equals(new Type.Int(32)))
            || (letter != 'i' && type.equals(new Type.Int(64)));
  }
}
