package dev.soundcheck.softfloat.internal;

import static java.math.BigInteger.ONE;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Floats as text. LLVM writes {@code float} and {@code double} as a double, in decimal or as its
 * bits, and each other format as its own bits after a letter.
 *
 * <p>An {@code x86_fp80} is held without its explicit integer bit, which is set exactly when the
 * exponent field is not zero. Its other encodings, such as unnormals, have no value here.
 */
public final class FloatLiterals {
  private static final SoftFloat.Encoding X87 = new SoftFloat.Encoding(15, 64);
  private static final SoftFloat.Encoding QUAD = new SoftFloat.Encoding(15, 113);
  private static final Map<SoftFloat.Encoding, String> PREFIXES =
      Map.of(
          new SoftFloat.Encoding(5, 11),
          "0xH",
          new SoftFloat.Encoding(8, 8),
          "0xR",
          X87,
          "0xK",
          QUAD,
          "0xL");

  private static final Pattern C_HEXADECIMAL =
      Pattern.compile("0x(\\p{XDigit}++)\\.?(\\p{XDigit}*+)p([-+]?\\d{1,5})");

  private FloatLiterals() {}

  /** Returns the literal that LLVM prints for {@code x}. */
  public static String spell(SoftFloat x) {
    SoftFloat.Encoding format = x.format();
    if (format.equals(X87)) {
      BigInteger significand = x.isFinite() ? x.significand() : low(x.bits(), 63).setBit(63);
      return "0xK" + hex(x.bits().shiftRight(63), 4) + hex(significand, 16);
    }
    if (format.equals(QUAD)) {
      return "0xL" + hex(low(x.bits(), 64), 16) + hex(x.bits().shiftRight(64), 16);
    }
    if (PREFIXES.containsKey(format)) {
      return PREFIXES.get(format) + hex(x.bits(), 4);
    }
    SoftFloat wide = exactlyIn(x, SoftFloat.Encoding.DOUBLE).orElseThrow();
    String decimal = x.isFinite() ? String.format(Locale.ROOT, "%e", wide.toDouble()) : "";
    return x.isFinite() && Double.parseDouble(decimal) == wide.toDouble()
        ? decimal
        : "0x" + hex(wide.bits(), 1);
  }

  /**
   * Reads a literal as LLVM does.
   *
   * @return nothing for an {@code x86_fp80} encoding that has no value here
   * @throws NumberFormatException with the cause, if LLVM rejects the literal for this format
   */
  public static Optional<SoftFloat> read(String text, SoftFloat.Encoding format) {
    if (text.matches("0x[HRKLM]\\p{XDigit}+")) {
      if (!text.startsWith(PREFIXES.getOrDefault(format, "none"))) {
        throw new NumberFormatException(text.substring(0, 3) + " starts a literal of another type");
      }
      return readBits(text.substring(3), format);
    }
    SoftFloat value;
    if (text.matches("0x\\p{XDigit}{1,16}")) {
      value = SoftFloat.Encoding.DOUBLE.of(new BigInteger(text.substring(2), 16));
    } else if (text.matches("[-+]?\\d+\\.\\d*([eE][-+]?\\d+)?")) {
      value = SoftFloat.of(Double.parseDouble(text));
    } else {
      throw new NumberFormatException("a float is written with a point, as 1.0, or in hexadecimal");
    }
    Optional<SoftFloat> exact = exactlyIn(value, format);
    if (exact.isEmpty() || format.width() > Long.SIZE) {
      String nearest = spell(exact.orElse(value.convert(format)));
      throw new NumberFormatException(
          exact.isEmpty()
              ? "it is not exact; the nearest value is " + nearest
              : "write it as " + nearest);
    }
    return exact;
  }

  /**
   * Reads what a person would type: a literal, {@code inf}, {@code nan}, the format's own {@link
   * #bits}, or a number in decimal or in C's hexadecimal, such as {@code 0x1.8p3}, which is
   * rounded.
   *
   * @throws NumberFormatException for anything else
   */
  public static SoftFloat readLoosely(String text, SoftFloat.Encoding format) {
    boolean negative = text.startsWith("-");
    String size = text.replaceFirst("^[-+]", "").toLowerCase(Locale.ROOT);
    if (size.matches("inf(inity)?")) {
      return format.infinity(negative);
    }
    if (size.equals("nan")) {
      return format.nan().withSign(negative);
    }
    if (size.matches("(\\d++\\.?\\d*+|\\.\\d+)(e[-+]?\\d{1,4})?")) {
      return format.nearest(new BigDecimal(size)).withSign(negative);
    }
    Matcher hex = C_HEXADECIMAL.matcher(size);
    if (hex.matches()) {
      BigInteger digits = new BigInteger(hex.group(1) + hex.group(2), 16);
      int exponent = Integer.parseInt(hex.group(3)) - 4 * hex.group(2).length();
      return format.round(negative, digits, ONE, exponent);
    }
    if (!text.matches("0x[HRKLM]?\\p{XDigit}+")) {
      throw new NumberFormatException(
          "write it as 1.5, 1e-3, inf, nan, 0x1.8p0, or as bits: " + bits(format.nearest(ONE)));
    }
    // As one of LLVM's doubles, so few digits would be too small for the format, unless zero.
    if (!format.equals(X87) && text.matches("0x\\p{XDigit}{" + format.width() / 4 + "}")) {
      return format.of(new BigInteger(text.substring(2), 16));
    }
    return read(text, format)
        .orElseThrow(() -> new NumberFormatException("it is no ordinary value"));
  }

  /** Returns the bits of {@code x} in its own format, in hexadecimal. */
  public static String bits(SoftFloat x) {
    return x.format().equals(X87) ? spell(x) : "0x" + hex(x.bits(), (x.format().width() + 3) / 4);
  }

  /** Returns the shortest decimal that rounds to {@code x}, or inf, or nan, with its sign. */
  public static String decimal(SoftFloat x) {
    String sign = x.isNegative() ? "-" : "";
    if (!x.isFinite() || x.isZero()) {
      return sign + (x.isZero() ? "0.0" : x.isNaN() ? "nan" : "inf");
    }
    SoftFloat size = x.withSign(false);
    BigDecimal exact = size.exact();
    BigDecimal shortest;
    int digits = 0;
    do {
      shortest = exact.round(new MathContext(++digits)).stripTrailingZeros();
    } while (!x.format().nearest(shortest).equals(size));
    int exponent = shortest.precision() - shortest.scale() - 1;
    boolean plain = exponent >= -4 && exponent < 16;
    // A whole number that is short anyway is shown as it is: 65504.0, not 65500.0.
    BigDecimal shown =
        !plain ? shortest.movePointLeft(exponent) : shortest.scale() < 0 ? exact : shortest;
    String text = shown.stripTrailingZeros().toPlainString();
    return sign + text + (text.contains(".") ? "" : ".0") + (plain ? "" : "e" + exponent);
  }

  private static Optional<SoftFloat> readBits(String digits, SoftFloat.Encoding format) {
    // LLVM fills the two wide formats' words from the left, so shorter literals are left alone.
    if (format.width() > Long.SIZE && digits.length() < (format.width() + 3) / 4) {
      return Optional.empty();
    }
    BigInteger bits = new BigInteger(digits, 16);
    if (format.width() > Long.SIZE
        ? digits.length() > (format.width() + 3) / 4
        : bits.bitLength() > Long.SIZE) {
      throw new NumberFormatException("it has too many digits");
    }
    if (format.equals(QUAD)) {
      return Optional.of(format.of(low(bits, 64).shiftLeft(64).or(bits.shiftRight(64))));
    }
    if (format.equals(X87)) {
      BigInteger top = bits.shiftRight(64);
      return bits.testBit(63) == (low(top, 15).signum() != 0)
          ? Optional.of(format.of(top.shiftLeft(63).or(low(bits, 63))))
          : Optional.empty();
    }
    return Optional.of(format.of(low(bits, format.width())));
  }

  /** Converts with no loss, also of a NaN's payload. */
  private static Optional<SoftFloat> exactlyIn(SoftFloat x, SoftFloat.Encoding format) {
    SoftFloat moved = x.isNaN() ? x.payloadIn(format) : x.convert(format);
    SoftFloat back = x.isNaN() ? moved.payloadIn(x.format()) : moved.convert(x.format());
    return back.equals(x) ? Optional.of(moved) : Optional.empty();
  }

  private static BigInteger low(BigInteger bits, int count) {
    return bits.and(ONE.shiftLeft(count).subtract(ONE));
  }

  private static String hex(BigInteger bits, int digits) {
    return String.format(Locale.ROOT, "%0" + digits + "X", bits);
  }
}
