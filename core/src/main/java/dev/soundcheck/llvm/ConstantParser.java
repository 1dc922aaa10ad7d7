package dev.soundcheck.llvm;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.ir.internal.ValueText;
import dev.soundcheck.llvm.Lexer.Kind;
import dev.soundcheck.softfloat.internal.FloatLiterals;
import dev.soundcheck.softfloat.internal.SoftFloat;
import dev.soundcheck.text.internal.Names;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads constants. One that is not modelled is kept as its text. */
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
  private final @Nullable Outline outline;
  private final boolean arguments;
  private final ConstantExpressions expressions;
  private Map<Spelling, Operand> known = new HashMap<>();
  private long words;

  /**
   * Makes a parser for a module. Without one it reads arguments, which name no global, but may be
   * partly undef as in {@code undef(1|2)}, or a pointer such as {@code ptr(1, 0x1000)}.
   */
  ConstantParser(Lexer lexer, TypeParser types, @Nullable Outline outline) {
    this.expressions =
        new ConstantExpressions(lexer, types, this::read, outline != null && outline.bigEndian());
    this.lexer = lexer;
    this.types = types;
    this.outline = outline;
    this.arguments = outline == null;
  }

  /** Returns {@code zeroinitializer} of a type that has a size. */
  static Operand zero(Type type) {
    return type.isModelled() ? Constant.of(type, 0) : new Operand.Aggregate(type, List.of());
  }

  /** Returns whether a pointer's value starts here, rather than its type. */
  static boolean atPointerArgument(Lexer lexer) {
    return lexer.is("ptr") && lexer.peek() == '(';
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
    Operand value = value(type);
    if (!(value instanceof Constant read)) {
      return value != null ? value : new Operand.Opaque(type, lexer.since(start));
    }
    Spelling spelling = new Spelling(type, lexer.since(start));
    Operand constant = known.get(spelling);
    if (constant == null) {
      words += read.lanes().size();
      if (words > Limits.CONSTANT_WORDS) {
        throw lexer.errorSince(start, "this function's constants are over the limit of 16 MiB");
      }
      constant = read;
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

  /** Consumes a constant, and returns null if it is not modelled. */
  private @Nullable Operand value(Type type) {
    String word = lexer.word();
    if (Keywords.isOperator(word)) {
      Optional<Operand> expression = type.isModelled() ? expressions.read(type) : Optional.empty();
      skip();
      return expression.orElse(null);
    }
    boolean undefined = word.equals("poison") || word.equals("undef");
    if (!type.isModelled() && (undefined || !Aggregates.isSized(type))) {
      skip();
      return null;
    }
    if (arguments && isScalar(type) && word.equals("undef") && lexer.peek() == '(') {
      lexer.next();
      lexer.next();
      List<Lane.Bits> among = new ArrayList<>();
      do {
        among.add(scalarArgument(type));
      } while (lexer.accept('|'));
      lexer.expect(')');
      return new Constant(type, List.of(new Lane.Undef(among)));
    }
    if (undefined || word.equals("zeroinitializer")) {
      lexer.next();
      return !undefined
          ? zero(type)
          : word.equals("undef") ? Constant.undef(type) : Constant.poison(type);
    }
    if (!isScalar(type)) {
      return composite(type);
    }
    if (arguments) {
      return new Constant(type, List.of(scalarArgument(type)));
    }
    if (type instanceof Type.Floating format) {
      return floating(format).map(bits -> new Constant(type, List.of(bits))).orElse(null);
    }
    return type instanceof Type.Pointer
        ? pointer()
        : new Constant(type, List.of(bits(type.width())));
  }

  private @Nullable Operand pointer() {
    if (lexer.accept("null")) {
      return zero(Type.POINTER);
    }
    if (lexer.is(Kind.INTEGER)
        || lexer.is(Kind.FLOAT)
        || lexer.opens()
        || Keywords.isLiteral(lexer.word())) {
      throw lexer.expected("a value of type ptr");
    }
    Operand address =
        outline != null && lexer.is(Kind.GLOBAL)
            ? new Operand.Address(outline.globalName(lexer))
            : null;
    skip();
    return address;
  }

  private Lane.Bits scalarArgument(Type type) {
    if (type instanceof Type.Floating format) {
      return floatArgument(format);
    }
    if (type instanceof Type.Int) {
      return bits(type.width());
    }
    if (lexer.accept("null")) {
      return new Lane.Bits(BigInteger.ZERO);
    }
    if (!lexer.accept("ptr")) {
      throw lexer.expected("a pointer, such as null");
    }
    lexer.expect('(');
    int block = bits(Pointers.BLOCK_BITS).unsigned().intValue();
    lexer.expect(',');
    long address = bits(Pointers.ADDRESS_BITS).unsigned().longValue();
    lexer.expect(')');
    return Pointers.of(0, block, address);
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

  /** Reads a vector, an array or a struct that lists its members. */
  private @Nullable Operand composite(Type type) {
    List<Type> parts = Aggregates.members(type);
    List<Operand> members;
    if (type instanceof Type.Struct) {
      // The first release printed a packed struct's constants without their angle brackets.
      boolean packed = lexer.accept('<');
      members = elements(type, parts, '{', '}');
      if (packed) {
        lexer.expect('>');
      }
    } else if (type instanceof Type.Array array) {
      members = lexer.is("c") ? string(array) : elements(type, parts, '[', ']');
    } else if (lexer.accept("splat")) {
      members =
          Collections.nCopies(parts.size(), elements(type, parts.subList(0, 1), '(', ')').get(0));
    } else {
      members = elements(type, parts, '<', '>');
    }
    if (members.stream().anyMatch(Operand.Opaque.class::isInstance)) {
      return null;
    }
    if (!type.isModelled() || !members.stream().allMatch(Constant.class::isInstance)) {
      return new Operand.Aggregate(type, members);
    }
    List<Lane> lanes = new ArrayList<>();
    members.forEach(member -> lanes.addAll(((Constant) member).lanes()));
    return new Constant(type, lanes);
  }

  private List<Operand> string(Type.Array type) {
    int start = lexer.start();
    lexer.next();
    String quoted = lexer.spelling();
    lexer.name(Kind.STRING, "a string");
    ByteBuffer bytes = Names.unescapedBytes(quoted.substring(1, quoted.length() - 1));
    Type written = new Type.Array(bytes.remaining(), new Type.Int(Byte.SIZE));
    if (!written.equals(type)) {
      throw lexer.errorSince(
          start, "this string is " + written + ", but " + type + " is needed here");
    }
    Map<Byte, Operand> shared = new HashMap<>();
    List<Operand> members = new ArrayList<>();
    while (bytes.hasRemaining()) {
      members.add(shared.computeIfAbsent(bytes.get(), value -> Constant.of(type.element(), value)));
    }
    return members;
  }

  private List<Operand> elements(Type whole, List<Type> parts, char open, char close) {
    if (!lexer.accept(open)) {
      throw lexer.expected("a value of type " + whole);
    }
    List<Operand> members = new ArrayList<>();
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
      members.add(read(parts.get(i)));
    }
    if (!lexer.accept(close)) {
      throw lexer.expected("'" + close + "' after the " + parts.size() + " elements of " + whole);
    }
    return members;
  }

  /** An argument may leave out the types of its lanes, as in {@code <1, 2>}. */
  private boolean atTypedElement(Type part) {
    return !isScalar(part) || (types.atType() && !atPointerArgument(lexer));
  }

  private static boolean isScalar(Type type) {
    return type instanceof Type.Int
        || type instanceof Type.Floating
        || type instanceof Type.Pointer;
  }
}
