package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Floats;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Evaluates {@code atoi}, {@code strtol}, {@code nan} and their relatives on a constant string. A
 * call that may set {@code errno}, or on which C libraries differ, is left alone.
 */
final class NumberParsing {
  /** Blanks, a sign, and the rest. */
  private static final Pattern SUBJECT = Pattern.compile("[ \\t-\\r]*([-+]?)(.*)", Pattern.DOTALL);

  private static final ValueAttributes READ =
      new ValueAttributes(false, List.of(), false, List.of("readonly"));
  private static final ValueAttributes UNKEPT =
      new ValueAttributes(false, List.of(), false, List.of("captures(none)"));
  private static final ValueAttributes READ_UNKEPT =
      new ValueAttributes(false, List.of(), false, List.of("captures(none)", "readonly"));
  private static final FunctionAttributes ATTRIBUTES =
      new FunctionAttributes(
          Set.of(
              FunctionAttribute.NOUNWIND,
              FunctionAttribute.WILLRETURN,
              FunctionAttribute.MUSTPROGRESS),
          List.of("nocallback", "nofree"));

  /** A number, and how many characters it takes up. */
  private record Parsed(BigInteger value, int length) {}

  private NumberParsing() {}

  static Optional<IrFunction> replacement(Instruction call, CLibrary library, KnownValues values) {
    String name = CLibrary.name(call);
    boolean hasEnd = name.matches("strtou?ll?");
    if ((!hasEnd && !name.matches("ato(i|l|ll)|nan[fl]?"))
        || !CLibrary.fits(call, header(call, hasEnd))) {
      return Optional.empty();
    }
    Replacement body = new Replacement(call, library);
    Optional<String> text = body.string(values, 0);
    if (name.startsWith("nan")) {
      return text.flatMap(payload -> nan(call.type(), payload)).flatMap(body::returning);
    }
    Optional<BigInteger> base =
        hasEnd ? KnownValues.unsigned(call.operand(2)) : Optional.of(BigInteger.TEN);
    return text.flatMap(subject -> base.flatMap(radix -> parse(subject, radix.intValue())))
        .filter(parsed -> isInRange(parsed.value(), call.type(), name.startsWith("strtou")))
        .flatMap(
            parsed -> {
              if (hasEnd) {
                Operand length = Constant.of(library.size(), parsed.length());
                body.call("libc.set_end", body.argument(1), body.argument(0), length);
              }
              return body.returning(Constant.of(call.type(), parsed.value()));
            });
  }

  /** The width of a {@code long} is taken from the call. */
  private static Declaration header(Instruction call, boolean hasEnd) {
    if (!hasEnd) {
      return Declaration.of("", call.type(), List.of(new Parameter("", Type.POINTER, READ_UNKEPT)))
          .withAttributes(
              ATTRIBUTES.withMemory(
                  MemoryEffects.NONE.with(
                      MemoryEffects.Location.ARGMEM, MemoryEffects.Access.READ)));
    }
    boolean keeps = call.operands().size() < 2 || !KnownValues.isZero(call.operand(1));
    List<Parameter> parameters =
        List.of(
            new Parameter("", Type.POINTER, keeps ? READ : READ_UNKEPT),
            new Parameter("", Type.POINTER, UNKEPT),
            Parameter.of("", CLibrary.INT));
    return Declaration.of("", call.type(), parameters).withAttributes(ATTRIBUTES);
  }

  private static boolean isInRange(BigInteger value, Type type, boolean unsigned) {
    return type instanceof Type.Int integer
        && (unsigned
            ? value.abs().bitLength() <= integer.width()
            : value.bitLength() < integer.width());
  }

  /** Reads a number as C's 7.24.1.7 describes. */
  private static Optional<Parsed> parse(String text, int base) {
    Matcher subject = SUBJECT.matcher(text);
    // C23 reads 0b as a prefix, and earlier editions do not.
    if (!subject.matches()
        || base < 0
        || base == 1
        || base > Character.MAX_RADIX
        || ((base == 0 || base == 2) && subject.group(2).matches("(?s)0[bB].*"))) {
      return Optional.empty();
    }
    boolean prefixed = (base == 0 || base == 16) && subject.group(2).matches("(?s)0[xX].*");
    int radix = prefixed ? 16 : base != 0 ? base : subject.group(2).startsWith("0") ? 8 : 10;
    int start = subject.start(2) + (prefixed ? 2 : 0);
    int end = start;
    while (end < text.length() && Character.digit(text.charAt(end), radix) >= 0) {
      end++;
    }
    return end == start
        ? Optional.empty()
        : Optional.of(
            new Parsed(new BigInteger(subject.group(1) + text.substring(start, end), radix), end));
  }

  /** The text gives the payload of a quiet NaN, as it does in glibc. */
  private static Optional<Constant> nan(Type type, String text) {
    if (!(type instanceof Type.Floating format) || !text.matches("\\w*")) {
      return Optional.empty();
    }
    BigInteger quiet = KnownValues.unsigned(Floats.constant(type, Double.NaN)).orElseThrow();
    return parse(text.isEmpty() ? "0" : text, 0)
        .filter(parsed -> parsed.length() >= text.length())
        .map(Parsed::value)
        .filter(payload -> payload.bitLength() <= Math.min(format.precision() - 2, Long.SIZE))
        .map(payload -> Constant.of(type, quiet.or(payload)));
  }
}
