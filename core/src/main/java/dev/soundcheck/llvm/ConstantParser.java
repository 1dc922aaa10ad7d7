package dev.soundcheck.llvm;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.ValueText;
import dev.soundcheck.llvm.Lexer.Kind;
import dev.soundcheck.softfloat.internal.FloatLiterals;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads constants. One that is not made of integers, floats, undef and poison is kept as its text.
 */
final class ConstantParser {
  private static final int MOST_DIGITS = Limits.WIDTH / 3;
  private static final Pattern FLOAT_ARGUMENT =
      Pattern.compile("(?<number>[-+.\\w]++)(?: \\((?<class>\\w++)(?: (?<bits>\\w++))?\\))?");

  private record Spelling(Type type, String text) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Spelling that && type.equals(that.type) && text.equals(that.text);
    }

    @Override
    public int hashCode() {
      return 31 * type.hashCode() + text.hashCode();
    }
  }

  private final Lexer lexer;
  private final TypeParser types;
  private final boolean arguments;
  private final ConstantExpressions expressions;
  private Map<Spelling, Operand> known = new HashMap<>();
  private long words;

  /** Makes a parser that, for {@code arguments}, also reads the partly undef {@code undef(1|2)}. */
  ConstantParser(Lexer lexer, TypeParser types, boolean arguments, boolean bigEndian) {
    this.expressions = new ConstantExpressions(lexer, types, this::read, bigEndian);
    this.lexer = lexer;
    this.types = types;
    this.arguments = arguments;
  }

  /** Forgets the constants of the previous function. */
  void startFunction() {
    known = new HashMap<>();
    words = 0;
  }

  /** Returns the size of the current function's constants. */
  long words() {
    return words;
  }

  /** Reads a constant of {@code type}. */
  Operand read(Type type) {
    int start = lexer.start();
    List<Lane> lanes = new ArrayList<>();
    if (!lanes(type, lanes)) {
      return new Operand.Opaque(type, lexer.since(start));
    }
    Spelling spelling = new Spelling(type, lexer.since(start));
    Operand constant = known.get(spelling);
    if (constant == null) {
      words += lanes.size();
      if (words > Limits.CONSTANT_WORDS) {
        throw lexer.errorSince(start, "this function's constants are over the limit of 16 MiB");
      }
      constant = new Constant(type, lanes);
      known.put(spelling, constant);
    }
    return constant;
  }

  /** Reads an integer literal, and wraps it to {@code width} bits as LLVM does. */
  Lane.Bits bits(int width) {
    String text = lexer.spelling();
    if (text.length() > MOST_DIGITS) {
      throw lexer.error("this number is wider than the limit of " + Limits.WIDTH + " bits");
    }
    BigInteger value;
    if (lexer.is(Kind.INTEGER)) {
      value = text.length() < 19 ? BigInteger.valueOf(Long.parseLong(text)) : new BigInteger(text);
    } else if (text.equals("true") || text.equals("false")) {
      if (width != 1) {
        throw lexer.error(text + " is i1, but i" + width + " is needed here");
      }
      value = text.equals("true") ? BigInteger.ONE : BigInteger.ZERO;
    } else if (text.matches(arguments ? "[us]?0x\\p{XDigit}+" : "[us]0x\\p{XDigit}+")) {
      value = new BigInteger(text.substring(text.indexOf('x') + 1), 16);
      if (text.startsWith("s") && value.signum() != 0) {
        // LLVM takes the highest bit that is set as the sign.
        value = value.subtract(BigInteger.ONE.shiftLeft(value.bitLength()));
      }
    } else {
      throw lexer.expected(
          "a value of type i" + width + (text.startsWith("0x") ? " (write u" + text + ")" : ""));
    }
    if (arguments && value.bitLength() > (value.signum() < 0 ? width - 1 : width)) {
      throw lexer.error(text + " does not fit i" + width);
    }
    words += width > 128 && value.signum() < 0 ? width / 32 : 0;
    lexer.next();
    return Lane.of(width, value);
  }

  /** Consumes a constant of any type. */
  void skip() {
    String word = lexer.word();
    if (lexer.opens()) {
      lexer.skipGroup();
    } else if (lexer.is(Kind.GLOBAL)
        || lexer.is(Kind.INTEGER)
        || lexer.is(Kind.FLOAT)
        || Keywords.isLiteral(word)
        || word.matches("[us]0x\\p{XDigit}+")) {
      lexer.next();
    } else if (Keywords.isConstant(word)) {
      do {
        lexer.next();
      } while (lexer.is(Kind.WORD) && !lexer.is("inrange") && !lexer.startsLine());
      if (lexer.accept("inrange")) {
        lexer.skipGroup();
      }
      if (lexer.is(Kind.GLOBAL) || lexer.is(Kind.STRING)) {
        lexer.next();
      } else if (lexer.is('(')) {
        lexer.skipGroup();
      } else {
        throw lexer.expected("'(' in this constant expression");
      }
    } else {
      throw lexer.expected("a value");
    }
  }

  /** Consumes a constant, and returns whether it is modelled and its lanes were added. */
  private boolean lanes(Type type, List<Lane> lanes) {
    String word = lexer.word();
    if (!type.isModelled() || Keywords.isOperator(word)) {
      Optional<Constant> folded = type.isModelled() ? expressions.fold(type) : Optional.empty();
      folded.ifPresent(value -> lanes.addAll(value.lanes()));
      skip();
      return folded.isPresent();
    }
    if (arguments && isScalar(type) && word.equals("undef") && lexer.peek() == '(') {
      lexer.next();
      lexer.next();
      List<Lane.Bits> among = new ArrayList<>();
      do {
        among.add(
            type instanceof Type.Floating format ? floatArgument(format) : bits(type.width()));
      } while (lexer.accept('|'));
      lexer.expect(')');
      lanes.add(new Lane.Undef(among));
      return true;
    }
    Lane uniform =
        switch (word) {
          case "poison" -> Lane.POISON;
          case "undef" -> Lane.UNDEF;
          case "zeroinitializer" -> new Lane.Bits(BigInteger.ZERO);
          default -> null;
        };
    if (uniform != null) {
      lexer.next();
      lanes.addAll(Collections.nCopies(type.laneWidths().size(), uniform));
      return true;
    }
    if (Type.isVector(type)) {
      return vector(type, lanes);
    }
    if (type instanceof Type.Floating format) {
      Optional<Lane.Bits> value = arguments ? Optional.of(floatArgument(format)) : floating(format);
      value.ifPresent(lanes::add);
      return value.isPresent();
    }
    if (type instanceof Type.Struct struct) {
      boolean packed = lexer.accept('<');
      boolean modelled = elements(type, struct.fields(), '{', '}', lanes);
      if (packed) {
        lexer.expect('>');
      }
      return modelled;
    }
    lanes.add(bits(type.width()));
    return true;
  }

  /** Reads a float, unless it is an x86_fp80 with no ordinary value. */
  private Optional<Lane.Bits> floating(Type.Floating format) {
    try {
      Optional<SoftFloat> value = FloatLiterals.read(lexer.spelling(), Floats.encoding(format));
      lexer.next();
      return value.map(x -> new Lane.Bits(x.bits()));
    } catch (NumberFormatException e) {
      throw lexer.expected("a value of type " + format + " (" + e.getMessage() + ")");
    }
  }

  /**
   * Reads a float as a person types it, or as {@link ValueText} shows it. LLVM's tokens do not
   * cover such text as {@code 1e-3} or {@code -inf}, so it is matched in the source.
   */
  private Lane.Bits floatArgument(Type.Floating format) {
    String source = lexer.source().text();
    Matcher typed = FLOAT_ARGUMENT.matcher(source).region(lexer.start(), source.length());
    if (!typed.lookingAt()) {
      throw lexer.expected("a value of type " + format);
    }
    String problem;
    try {
      String number = typed.group(typed.group("bits") == null ? "number" : "bits");
      SoftFloat value = FloatLiterals.readLoosely(number, Floats.encoding(format));
      if (typed.group("class") == null || typed.group().equals(ValueText.of(value))) {
        lexer.seek(typed.end());
        return new Lane.Bits(value.bits());
      }
      problem = "that value is " + ValueText.of(value);
    } catch (NumberFormatException e) {
      problem = String.valueOf(e.getMessage());
    }
    throw lexer
        .source()
        .error(
            typed.start(),
            typed.group().length(),
            "'" + typed.group() + "' is no " + format + "; " + problem);
  }

  private boolean vector(Type vector, List<Lane> lanes) {
    Type element = Type.scalarOf(vector);
    if (!lexer.accept("splat")) {
      return elements(vector, Type.laneTypes(vector), '<', '>', lanes);
    }
    boolean modelled = elements(vector, List.of(element), '(', ')', lanes);
    if (modelled) {
      lanes.addAll(
          Collections.nCopies(vector.laneWidths().size() - 1, lanes.get(lanes.size() - 1)));
    }
    return modelled;
  }

  private boolean elements(Type whole, List<Type> parts, char open, char close, List<Lane> lanes) {
    if (!lexer.accept(open)) {
      throw lexer.expected("a value of type " + whole);
    }
    boolean modelled = true;
    for (int i = 0; i < parts.size(); i++) {
      if (i > 0 && !lexer.accept(',')) {
        throw lexer.expected("',' and the rest of the " + parts.size() + " elements of " + whole);
      }
      int start = lexer.start();
      if (!arguments || atTypedElement(parts.get(i))) {
        Type written = types.value();
        if (!written.equals(parts.get(i))) {
          throw lexer.errorSince(
              start, "this element is " + written + ", but " + whole + " needs " + parts.get(i));
        }
      }
      modelled &= lanes(parts.get(i), lanes);
    }
    if (!lexer.accept(close)) {
      throw lexer.expected("'" + close + "' after the " + parts.size() + " elements of " + whole);
    }
    return modelled;
  }

  /** An argument may leave out the types of its lanes, as in {@code <1, 2>}. */
  private boolean atTypedElement(Type part) {
    return !isScalar(part) || types.atType();
  }

  private static boolean isScalar(Type type) {
    return type instanceof Type.Int || type instanceof Type.Floating;
  }
}
