package dev.soundcheck.llvm;

import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.llvm.Lexer.Kind;
import dev.soundcheck.text.internal.Names;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads types. Every pointer is {@code ptr}, and a named struct is its fields. */
final class TypeParser {
  /** A function's type. */
  record Signature(Type result, List<Type> parameters, boolean variadic) {}

  private static final Pattern INTEGERS = Pattern.compile("i\\d+|<\\d+ x i\\d+>");
  private static final int WIDEST_IN_LLVM = 1 << 23;

  private final Lexer lexer;
  private final Map<String, Integer> definitions;
  private final Memoizer<String, Type> named = new Memoizer<>();
  private final Set<String> beingRead = new HashSet<>();
  private final Map<String, Type> integers = new HashMap<>();
  private final Map<Type, Type> interned = new HashMap<>();
  private final IdentityHashMap<Type, int[]> partsAndDepths = new IdentityHashMap<>();

  private int depth;

  TypeParser(Lexer lexer, Map<String, Integer> definitions) {
    this.lexer = lexer;
    this.definitions = definitions;
  }

  /** Returns whether a type can start here. A local counts if a type has its name. */
  boolean atType() {
    if (lexer.is(Kind.LOCAL)) {
      return definitions.containsKey(LocalNames.of(lexer, true));
    }
    String word = lexer.word();
    return lexer.is('<')
        || lexer.is('[')
        || lexer.is('{')
        || isInteger(word)
        || word.equals("ptr")
        || word.equals("void")
        || word.equals("target")
        || Keywords.isPlainType(word);
  }

  /** Reads the type of a value. */
  Type value() {
    int start = lexer.start();
    Type type = any();
    if (type.equals(Type.VOID)) {
      throw lexer.errorSince(start, "only a function's result can be void");
    }
    return type;
  }

  /** Reads a type that may be void. It stops before a function type's parameters. */
  Type any() {
    if (depth == Limits.NESTING) {
      throw lexer.error("types nest deeper than the limit of " + Limits.NESTING);
    }
    depth++;
    try {
      Type type = base();
      while (true) {
        if (lexer.accept('*')) {
          type = Type.POINTER;
        } else if (lexer.is("addrspace")) {
          type = pointerInSpace();
          lexer.expect('*');
        } else if (lexer.is('(') && lexer.visit(lexer.start(), this::atFunctionPointer)) {
          lexer.skipGroup();
        } else {
          return type;
        }
      }
    } finally {
      depth--;
    }
  }

  /** Reads the parameters of a function type. */
  Signature signature(Type result) {
    List<Type> parameters = new ArrayList<>();
    boolean variadic = false;
    lexer.expect('(');
    if (!lexer.is(')')) {
      do {
        variadic = lexer.accept("...");
        if (!variadic) {
          parameters.add(value());
        }
      } while (!variadic && lexer.accept(','));
    }
    lexer.expect(')');
    return new Signature(result, parameters, variadic);
  }

  /** Returns whether {@code type} would be modelled, but for its size. */
  static boolean isOversized(Type type) {
    return type instanceof Type.Opaque opaque && INTEGERS.matcher(opaque.text()).matches();
  }

  private boolean atFunctionPointer() {
    lexer.skipGroup();
    return lexer.is('*') || lexer.is("addrspace");
  }

  private Type base() {
    if (lexer.is(Kind.LOCAL)) {
      return named();
    }
    if (lexer.is('{')) {
      return struct(false);
    }
    if (lexer.accept('[')) {
      return array();
    }
    if (lexer.accept('<')) {
      Type type = lexer.is('{') ? struct(true) : vector();
      lexer.expect('>');
      return type;
    }
    String word = lexer.word();
    if (isInteger(word)) {
      return integer(word);
    }
    if (lexer.accept("void")) {
      return Type.VOID;
    }
    if (lexer.accept("ptr")) {
      return lexer.is("addrspace") ? pointerInSpace() : Type.POINTER;
    }
    int start = lexer.start();
    for (Type.Floating format : Type.Floating.ALL) {
      if (lexer.accept(format.toString())) {
        return format;
      }
    }
    if (!Keywords.isPlainType(word) && !word.equals("target")) {
      throw lexer.expected("a type");
    }
    lexer.next();
    if (word.equals("target")) {
      lexer.skipGroup();
    }
    return new Type.Opaque(lexer.since(start));
  }

  private static boolean isInteger(String word) {
    return word.startsWith("i") && Lexer.isNumber(word.substring(1));
  }

  private Type integer(String word) {
    Type type = integers.get(word);
    if (type == null) {
      int width = word.length() > 9 ? 0 : Integer.parseInt(word.substring(1));
      if (width < 1 || width > WIDEST_IN_LLVM) {
        throw lexer.error("an integer has from 1 to " + WIDEST_IN_LLVM + " bits");
      }
      type = width > Limits.WIDTH ? new Type.Opaque("i" + width) : new Type.Int(width);
      integers.put(word, type);
    }
    lexer.next();
    return type;
  }

  private Type vector() {
    int start = lexer.start();
    boolean scalable = lexer.accept("vscale");
    if (scalable) {
      lexer.expect("x");
    }
    long lanes = lexer.number("a number of lanes", 0xffff_ffffL);
    lexer.expect("x");
    Type element = value();
    boolean isLane =
        element instanceof Type.Int
            || element instanceof Type.Floating
            || element instanceof Type.Pointer;
    if (lanes == 0 || !(isLane || element instanceof Type.Opaque)) {
      throw lexer.errorSince(start, "a vector has one or more integers, floats or pointers");
    }
    if (isLane
        && !scalable
        && lanes <= Limits.LANES
        && (!(element instanceof Type.Int) || lanes * element.width() <= Limits.VECTOR_BITS)) {
      return interned.computeIfAbsent(Type.vector((int) lanes, element), t -> t);
    }
    return new Type.Opaque((scalable ? "<vscale x " : "<") + lanes + " x " + brief(element) + ">");
  }

  private Type array() {
    BigInteger length =
        Lexer.isNumber(lexer.spelling()) && lexer.spelling().length() < 100
            ? new BigInteger(lexer.spelling())
            : null;
    if (length == null || length.bitLength() > Long.SIZE) {
      throw lexer.expected("an array's length, below 2^64");
    }
    lexer.next();
    lexer.expect("x");
    Type element = value();
    lexer.expect(']');
    int[] measure = partsAndDepths.getOrDefault(element, new int[] {1, 0});
    if (measure[1] >= Limits.NESTING) {
      return new Type.Opaque("[more than " + Limits.NESTING + " levels]");
    }
    Type array = interned.computeIfAbsent(new Type.Array(length.longValue(), element), t -> t);
    partsAndDepths.put(array, new int[] {measure[0], measure[1] + 1});
    return array;
  }

  /** Named types can double a struct's size on each line, so its size and depth are bounded. */
  private Type struct(boolean packed) {
    lexer.expect('{');
    List<Type> fields = new ArrayList<>();
    long parts = 1;
    int deepest = 0;
    if (!lexer.is('}')) {
      do {
        Type field = value();
        int[] measure = partsAndDepths.get(field);
        parts += measure == null ? 1 : measure[0];
        deepest = Math.max(deepest, measure == null ? 0 : measure[1]);
        if (parts <= Limits.TYPE_PARTS) {
          fields.add(field);
        }
      } while (lexer.accept(','));
    }
    lexer.expect('}');
    if (parts > Limits.TYPE_PARTS || deepest >= Limits.NESTING) {
      return new Type.Opaque(
          "{ more than " + Limits.TYPE_PARTS + " parts or " + Limits.NESTING + " levels }");
    }
    Type struct = interned.computeIfAbsent(new Type.Struct(fields, packed), t -> t);
    partsAndDepths.put(struct, new int[] {(int) parts, deepest + 1});
    return struct;
  }

  private Type named() {
    String name = LocalNames.of(lexer, true);
    String written = lexer.name();
    if (lexer.peek() == '*') {
      lexer.next();
      return Type.POINTER;
    }
    Integer offset = definitions.get(name);
    if (offset == null) {
      throw lexer.error("expected a type, but no type is named " + lexer.spelling());
    }
    lexer.next();
    // The name stands for itself while its body is read, which may mention it.
    Type unmodelled = new Type.Opaque(name.equals(written) ? Names.local(name) : "%" + name);
    if (!beingRead.add(name)) {
      return unmodelled;
    }
    try {
      return named.get(name, () -> lexer.visit(offset, () -> body(unmodelled)));
    } finally {
      beingRead.remove(name);
    }
  }

  private Type body(Type unmodelled) {
    lexer.expect("type");
    if (lexer.is("opaque")) {
      return unmodelled;
    }
    Type type = value();
    return type instanceof Type.Struct && !Aggregates.isSized(type) ? unmodelled : type;
  }

  /** Reads {@code addrspace(N)}, and returns the type of a pointer into it. */
  Type pointerInSpace() {
    lexer.next();
    lexer.expect('(');
    String space = lexer.spelling();
    if (!lexer.is(Kind.INTEGER) && !lexer.is(Kind.STRING)) {
      throw lexer.expected("an address space");
    }
    lexer.next();
    lexer.expect(')');
    return space.equals("0") ? Type.POINTER : new Type.Opaque("ptr addrspace(" + space + ")");
  }

  /** Keeps the text of an unmodelled type short, however large a named type inside it is. */
  private static String brief(Type element) {
    String text = element.toString();
    return text.length() > 1000 ? text.substring(0, 1000) + "..." : text;
  }
}
