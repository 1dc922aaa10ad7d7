package dev.soundcheck.llvm;

import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Interval;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Abi;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.llvm.Lexer.Kind;
import dev.soundcheck.softfloat.internal.FloatClass;
import dev.soundcheck.text.InputException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the attributes of functions, calls, parameters and results. */
final class AttributeParser {
  /** The attributes of one function, call or group, as they are gathered. */
  static final class Gathered {
    private final Set<FunctionAttribute> modelled = EnumSet.noneOf(FunctionAttribute.class);
    private final Set<String> promises = new TreeSet<>();
    private final Map<String, String> carried = new HashMap<>();

    /** Null until an attribute gives it. A later attribute replaces an earlier one. */
    private @Nullable MemoryEffects memory;

    /** Every keyword that was written, for {@link AttributeRules}. */
    final Set<String> keywords = new HashSet<>();

    private @Nullable String gap;

    /** The personality of a definition, as it is written. */
    String personality = "";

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

    /**
     * The attributes of allocation functions are modelled only where a pointer is passed or
     * returned.
     */
    void checkAllocation(Type result, List<Type> parameters) {
      if (!result.mayHoldPointer() && parameters.stream().noneMatch(Type::mayHoldPointer)) {
        carried.keySet().stream()
            .filter(AttributeTable::isOfAllocators)
            .sorted()
            .forEach(name -> notModelled("the attribute " + name));
      }
    }

    /** Notes that a call is marked {@code tail}, and so does not touch its caller's stack. */
    void markTail() {
      carried.put("(tail)", "");
    }

    /** Notes the bytes of a {@code wchar_t}, for a call that depends on them. */
    void markWideCharacter(String bytes) {
      carried.put("(wchar_size)", bytes);
    }

    /** Notes what {@link Abi} describes, unless the description is empty. */
    void carryAbi(String description) {
      if (!description.isEmpty()) {
        carried.put(Abi.KEY, description);
      }
    }

    FunctionAttributes finish(String convention) {
      if (!convention.isEmpty()) {
        promises.add(convention);
      }
      if (modelled.isEmpty() && promises.isEmpty() && carried.isEmpty() && memory == null) {
        return FunctionAttributes.NONE;
      }
      FunctionAttributes all = new FunctionAttributes(modelled, List.copyOf(promises), carried);
      return memory == null ? all : all.withMemory(memory);
    }

    /** As in LLVM, what a group says replaces what was said before. */
    private void merge(Gathered group) {
      modelled.addAll(group.modelled);
      promises.addAll(group.promises);
      carried.putAll(group.carried);
      memory = group.memory == null ? memory : group.memory;
      keywords.addAll(group.keywords);
      notBuiltin.addAll(group.notBuiltin);
      group.gap().ifPresent(this::notModelled);
    }

    /** Old keywords such as readonly combine, and then replace any memory(...) in their list. */
    private void endList() {
      MemoryEffects combined = MemoryEffects.UNKNOWN;
      for (String keyword : keywords) {
        MemoryEffects effects = MemoryParser.keyword(keyword);
        combined = effects == null ? combined : combined.intersect(effects);
      }
      memory = combined.equals(MemoryEffects.UNKNOWN) ? memory : combined;
    }
  }

  /** The attributes of a value, whose type may not have been read yet. */
  record OfValue(
      ValueAttributes attributes,
      Set<String> keywords,
      @Nullable Type rangeType,
      int start,
      int end) {}

  private final Lexer lexer;
  private final TypeParser types;
  private final ConstantParser constants;
  private final Map<String, List<Integer>> groupOffsets;
  private final boolean printed;
  private final Memoizer<String, Gathered> groups = new Memoizer<>();
  private final Map<String, FunctionAttribute> modelled = new HashMap<>();

  AttributeParser(
      Lexer lexer,
      TypeParser types,
      ConstantParser constants,
      Map<String, List<Integer>> groupOffsets,
      boolean printed) {
    this.printed = printed;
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
    if (!CallingConventions.startsWith(word)
        && !(printed && CallingConventions.looksLikeOne(word))) {
      return "";
    }
    lexer.next();
    if (word.equals("cc")) {
      word += lexer.number("the number of a calling convention", 0xffff_ffffL);
    } else if (lexer.is('(')) {
      word += "(" + argument() + ")";
    }
    return CallingConventions.canonical(word);
  }

  /** Reads the attributes of a parameter, argument or result, and notes gaps in {@code owner}. */
  OfValue ofValue(Gathered owner) {
    int first = lexer.start();
    boolean noundef = false;
    boolean returned = false;
    int nofpclass = 0;
    Type rangeType = null;
    Type pointee = null;
    List<Interval> ranges = List.of();
    Set<String> others = new TreeSet<>();
    Set<String> keywords = new HashSet<>();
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
      } else if (lexer.is("nofpclass") && (!printed || hasValidClasses())) {
        lexer.next();
        nofpclass = floatClasses();
      } else if (lexer.accept("byval") || lexer.accept("sret")) {
        pointee = pointee();
        others.add(word);
        if (pointee == null || !Aggregates.isSized(pointee)) {
          owner.notModelled("the attribute " + word + " with no known size");
        }
      } else if (AttributeTable.isPassing(word) || lexer.is("nofpclass")) {
        String argument = skipWithArgument();
        if (!AttributeRules.takesOnValue(word, argument)) {
          require(Optional.of("this is no valid form of " + word), start, lexer.previousEnd());
        }
        others.add(
            argument.isEmpty()
                ? word
                : word.equals("align") ? "align " + argument : word + "(" + argument + ")");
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
                : new ValueAttributes(
                    noundef,
                    ranges,
                    returned,
                    List.copyOf(others),
                    nofpclass,
                    Optional.ofNullable(pointee));
        return new OfValue(attributes, keywords, rangeType, first, lexer.previousEnd());
      }
      if (!word.isEmpty()) {
        keywords.add(word);
      }
    }
  }

  /** Reads the type of a {@code byval} or {@code sret}, which typed pointers could leave out. */
  private @Nullable Type pointee() {
    if (!lexer.accept('(')) {
      return null;
    }
    Type type = types.value();
    lexer.expect(')');
    return type;
  }

  /** Checks the attributes of a value against its type, and returns them. */
  ValueAttributes applied(OfValue read, Type type, boolean isResult) {
    require(AttributeRules.ofValue(read.keywords(), type, isResult), read.start(), read.end());
    Type range = read.rangeType();
    ValueAttributes attributes =
        printed ? withIdleClassesAsText(read.attributes(), type) : read.attributes();
    if (range != null && !type.isModelled()) {
      return new ValueAttributes(
          attributes.noundef(),
          List.of(),
          attributes.returned(),
          attributes.others(),
          attributes.nofpclass());
    }
    if (range != null && !range.equals(Type.scalarOf(type))) {
      String reason = "this range is of " + range + ", but the value is " + type;
      throw lexer.source().error(read.start(), read.end() - read.start(), reason);
    }
    return attributes;
  }

  /** The first release carried {@code nofpclass} as text, on a value of any type. */
  private static ValueAttributes withIdleClassesAsText(ValueAttributes read, Type type) {
    List<Type> lanes = Type.laneTypes(type).stream().distinct().toList();
    if (read.nofpclass() == 0
        || !type.isModelled()
        || (lanes.size() == 1 && lanes.get(0) instanceof Type.Floating)) {
      return read;
    }
    Set<String> others = new TreeSet<>(read.others());
    others.add("nofpclass(" + FloatClass.spell(read.nofpclass()) + ")");
    return new ValueAttributes(read.noundef(), read.ranges(), read.returned(), List.copyOf(others));
  }

  private boolean hasValidClasses() {
    int start = lexer.start();
    try {
      lexer.next();
      floatClasses();
      return true;
    } catch (InputException invalid) {
      return false;
    } finally {
      lexer.seek(start);
    }
  }

  /**
   * Throws an error for the text from {@code start} to {@code end}, if a rule of LLVM's verifier is
   * broken and the text is not {@linkplain ModuleParser#printed the printer's}.
   */
  void require(Optional<String> violation, int start, int end) {
    if (violation.isPresent() && !printed) {
      throw lexer.source().error(start, end - start, violation.get());
    }
  }

  /** Reads the attributes of a function or a call. Groups apply last, wherever they stand. */
  void ofFunction(Gathered into) {
    int start = lexer.start();
    List<Gathered> named = new ArrayList<>();
    boolean more = true;
    while (more) {
      if (lexer.is(Kind.GROUP)) {
        named.add(group(lexer.name()));
        lexer.next();
      } else if (lexer.is("align")) {
        skipWithArgument();
      } else {
        more = one(into);
      }
    }
    if (lexer.start() != start) {
      into.endList();
      named.forEach(into::merge);
      require(AttributeRules.ofFunction(into.keywords), start, lexer.previousEnd());
    }
  }

  /** Reads the argument of {@code nofpclass}: names of classes, or their mask as a number. */
  private int floatClasses() {
    lexer.expect('(');
    int mask = lexer.is(Kind.INTEGER) ? (int) lexer.number("a mask below 1024", FloatClass.ALL) : 0;
    while (mask == 0 || !lexer.accept(')')) {
      int named = FloatClass.maskOf(lexer.word());
      if (named == 0) {
        throw lexer.expected("a class of floats, such as nan, inf or pzero");
      }
      mask |= named;
      lexer.next();
    }
    return mask;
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

  /** As in LLVM, a group that is not defined is empty, and several definitions add up. */
  private Gathered group(String name) {
    return groups.get(
        name,
        () -> {
          Gathered group = new Gathered();
          for (int offset : groupOffsets.getOrDefault(name, List.of())) {
            group.merge(lexer.visit(offset, this::groupBody));
          }
          return group;
        });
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
    group.endList();
    return group;
  }

  /** Reads one attribute of a function, and returns whether there was one. */
  private boolean one(Gathered into) {
    int start = lexer.start();
    if (lexer.is(Kind.STRING)) {
      string(into);
      return true;
    }
    if (lexer.accept("memory")) {
      MemoryEffects effects = MemoryParser.list(lexer);
      // The first release printed both a site's limits and those that it moved there.
      into.memory = printed && into.memory != null ? effects.intersect(into.memory) : effects;
      return true;
    }
    String word = lexer.word();
    FunctionAttribute attribute = modelled.get(word);
    if (MemoryParser.keyword(word) != null) {
      into.keywords.add(word);
      lexer.next();
      return true;
    }
    if (attribute != null) {
      into.modelled.add(attribute);
    } else if (AttributeTable.isPromise(word)) {
      into.promises.add(word);
    } else if (AttributeTable.isCarried(word)) {
      into.carried.put(word, "");
    } else if (AttributeTable.isUnmodelled(word)) {
      into.notModelled("the attribute " + word);
    } else if (!AttributeTable.isHarmless(word)) {
      return false;
    }
    into.keywords.add(word);
    String argument = skipWithArgument();
    into.carried.replace(word, argument);
    if (!AttributeRules.takes(word, argument)) {
      throw lexer.errorSince(start, "this is no valid form of " + word);
    }
    return true;
  }

  private void string(Gathered into) {
    int start = lexer.start();
    String key = lexer.name();
    String spelling = lexer.spelling();
    String value = skipString();
    if (!AttributeRules.allows(key, value)) {
      throw lexer.errorSince(start, spelling + " cannot have this value");
    }
    if (key.equals("no-builtins") || key.startsWith("no-builtin-")) {
      into.notBuiltin.add(key.substring("no-builtin-".length()));
      into.carried.put(key, "");
    } else if (key.contains("-") && AttributeTable.isCarried(key)) {
      into.carried.put(key, value);
    } else if (!AttributeTable.isHarmlessString(key)) {
      into.notModelled("the attribute " + spelling);
    }
  }

  /** Consumes a string attribute, and returns its value. */
  private String skipString() {
    lexer.next();
    return lexer.accept('=') ? lexer.name(Kind.STRING, "a string") : "";
  }

  /** Consumes a keyword, and returns its argument or the empty string. */
  private String skipWithArgument() {
    boolean align = lexer.is("align");
    lexer.next();
    if (lexer.is('(')) {
      return argument();
    }
    return lexer.accept('=') || align
        ? String.valueOf(lexer.number("a number", Long.MAX_VALUE))
        : "";
  }

  /** Consumes a group in brackets, and returns its content in one spelling. */
  private String argument() {
    int start = lexer.start();
    lexer.skipGroup();
    String group = lexer.since(start);
    return Arrays.stream(group.substring(1, group.length() - 1).split(",", -1))
        .map(String::strip)
        .collect(Collectors.joining(","));
  }
}
