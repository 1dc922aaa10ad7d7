package dev.soundcheck.llvm;

import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Interval;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.llvm.Lexer.Kind;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads the attributes of functions, calls, parameters and results. */
final class AttributeParser {
  /** The attributes of one function, call or group, as they are gathered. */
  static final class Gathered {
    private final Set<FunctionAttribute> modelled = EnumSet.noneOf(FunctionAttribute.class);
    private final Set<String> promises = new TreeSet<>();
    private final MemoryEffects memory = new MemoryEffects();
    private @Nullable String gap;

    /** The library functions that calls from this function do not mean, with "" for all. */
    final Set<String> notBuiltin = new HashSet<>();

    /** Returns the first attribute that is not modelled. */
    Optional<String> gap() {
      return Optional.ofNullable(gap);
    }

    void notModelled(String construct) {
      gap = gap == null ? construct : gap;
    }

    void add(FunctionAttribute attribute) {
      modelled.add(attribute);
    }

    FunctionAttributes finish(String convention) {
      memory.addTo(modelled, promises);
      if (!convention.isEmpty()) {
        promises.add(convention);
      }
      return modelled.isEmpty() && promises.isEmpty()
          ? FunctionAttributes.NONE
          : new FunctionAttributes(modelled, List.copyOf(promises));
    }
  }

  /** The attributes of a value, whose type may not have been read yet. */
  record OfValue(ValueAttributes attributes, @Nullable Type rangeType, int start, int end) {}

  private final Lexer lexer;
  private final TypeParser types;
  private final ConstantParser constants;
  private final Map<String, Integer> groupOffsets;
  private final Memoizer<String, Gathered> groups = new Memoizer<>();
  private final Map<String, FunctionAttribute> modelled = new HashMap<>();

  AttributeParser(
      Lexer lexer, TypeParser types, ConstantParser constants, Map<String, Integer> groupOffsets) {
    this.lexer = lexer;
    this.types = types;
    this.constants = constants;
    this.groupOffsets = groupOffsets;
    for (FunctionAttribute attribute : FunctionAttribute.values()) {
      modelled.put(attribute.keyword(), attribute);
    }
  }

  /** Reads a calling convention if there is one, and returns the empty string for C's. */
  String convention() {
    String word = lexer.word();
    if (word.length() < 2 || types.atType() || !Keywords.isConvention(word)) {
      return "";
    }
    int start = lexer.start();
    lexer.next();
    if (word.equals("cc")) {
      word += lexer.number("the number of a calling convention", 1023);
    } else if (lexer.is('(')) {
      lexer.skipGroup();
      word = lexer.since(start);
    }
    return switch (word) {
      case "ccc", "cc0" -> "";
      case "cc8" -> "fastcc";
      case "cc9" -> "coldcc";
      default -> word;
    };
  }

  /** Reads the attributes of a parameter, argument or result, and notes gaps in {@code owner}. */
  OfValue ofValue(Gathered owner) {
    int first = lexer.start();
    boolean noundef = false;
    boolean returned = false;
    Type rangeType = null;
    List<Interval> ranges = List.of();
    Set<String> others = new TreeSet<>();
    while (true) {
      int start = lexer.start();
      String word = lexer.word();
      if (lexer.accept("noundef")) {
        noundef = true;
      } else if (lexer.accept("returned")) {
        returned = true;
      } else if (lexer.accept("range")) {
        lexer.expect('(');
        rangeType = types.value();
        ranges = range(rangeType, start);
      } else if (AttributeTable.isPassing(word)) {
        skipWithArgument();
        others.add(lexer.since(start));
      } else if (AttributeTable.isUnmodelledOnValues(word)) {
        skipWithArgument();
        owner.notModelled("the attribute " + word);
      } else if (lexer.is(Kind.STRING)) {
        owner.notModelled("the attribute " + lexer.spelling());
        skipString();
      } else if (!lexer.accept("immarg")) {
        ValueAttributes attributes =
            start == first
                ? ValueAttributes.NONE
                : new ValueAttributes(noundef, ranges, returned, List.copyOf(others));
        return new OfValue(attributes, rangeType, first, lexer.previousEnd());
      }
    }
  }

  /** Returns the attributes of a value that has {@code type}. */
  ValueAttributes applied(OfValue read, Type type) {
    Type range = read.rangeType();
    ValueAttributes attributes = read.attributes();
    if (range != null && !type.isModelled()) {
      return new ValueAttributes(
          attributes.noundef(), List.of(), attributes.returned(), attributes.others());
    }
    if (range != null
        && !range.equals(type instanceof Type.Vector ? new Type.Int(type.width()) : type)) {
      String reason = "this range is of " + range + ", but the value is " + type;
      throw lexer.source().error(read.start(), read.end() - read.start(), reason);
    }
    return attributes;
  }

  /** Reads the attributes of a function or a call. */
  void ofFunction(Gathered into) {
    while (true) {
      if (lexer.is(Kind.GROUP)) {
        Gathered group = group(lexer.name());
        into.modelled.addAll(group.modelled);
        into.promises.addAll(group.promises);
        into.memory.restrict(group.memory);
        into.notBuiltin.addAll(group.notBuiltin);
        group.gap().ifPresent(into::notModelled);
        lexer.next();
      } else if (!one(into)) {
        return;
      }
    }
  }

  private List<Interval> range(Type type, int start) {
    if (!(type instanceof Type.Int) && !TypeParser.isOversized(type)) {
      throw lexer.errorSince(start, "a range is of integers");
    }
    int width = type instanceof Type.Int ? type.width() : Limits.WIDTH;
    BigInteger lower = constants.bits(width).unsigned();
    lexer.expect(',');
    BigInteger upper = constants.bits(width).unsigned();
    lexer.expect(')');
    if (lower.equals(upper) && lower.signum() != 0) {
      throw lexer.errorSince(start, "the bounds of a range must differ, or both be 0 for no value");
    }
    return List.of(new Interval(lower, upper));
  }

  /** As in LLVM, a group that is not defined is empty. */
  private Gathered group(String name) {
    Integer offset = groupOffsets.get(name);
    return offset == null
        ? new Gathered()
        : groups.get(name, () -> lexer.visit(offset, this::groupBody));
  }

  private Gathered groupBody() {
    Gathered group = new Gathered();
    lexer.expect('{');
    while (!lexer.accept('}')) {
      if (lexer.is("align")) {
        skipWithArgument();
      } else if (!one(group)) {
        if (!lexer.is(Kind.WORD)) {
          throw lexer.expected("an attribute");
        }
        group.notModelled("the attribute " + lexer.word());
        skipWithArgument();
      }
    }
    return group;
  }

  private boolean one(Gathered into) {
    if (lexer.is(Kind.STRING)) {
      String key = lexer.name();
      if (key.equals("no-builtins") || key.startsWith("no-builtin-")) {
        into.notBuiltin.add(key.substring("no-builtin-".length()));
      } else if (!AttributeTable.isHarmlessString(key)) {
        into.notModelled("the attribute " + lexer.spelling());
      }
      skipString();
      return true;
    }
    String word = lexer.word();
    if (into.memory.read(lexer)) {
      return true;
    }
    FunctionAttribute attribute = modelled.get(word);
    if (attribute != null) {
      into.modelled.add(attribute);
    } else if (AttributeTable.isPromise(word)) {
      into.promises.add(word);
    } else if (AttributeTable.isUnmodelled(word)) {
      into.notModelled("the attribute " + word);
    } else if (!AttributeTable.isHarmless(word)) {
      return false;
    }
    skipWithArgument();
    return true;
  }

  private void skipString() {
    lexer.next();
    if (lexer.accept('=')) {
      lexer.name(Kind.STRING, "a string");
    }
  }

  private void skipWithArgument() {
    boolean align = lexer.is("align");
    lexer.next();
    if (lexer.is('(')) {
      lexer.skipGroup();
    } else if (lexer.accept('=') || align) {
      lexer.number("a number", Long.MAX_VALUE);
    }
  }
}
