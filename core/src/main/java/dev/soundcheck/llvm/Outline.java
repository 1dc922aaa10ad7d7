package dev.soundcheck.llvm;

import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Triple;
import dev.soundcheck.llvm.Lexer.Kind;
import dev.soundcheck.text.SourceText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where each top-level entity of a module starts. LLVM lets a function refer to what comes after
 * it, so one pass finds everything, and only what functions need is then parsed.
 *
 * <p>An entity ends where the next starts, and nothing that starts one can occur inside another. So
 * a fault inside a function cannot hide the next function.
 */
final class Outline {
  /** A definition or declaration, which starts at {@code start} and is over by {@code end}. */
  record Entity(String name, boolean defined, int start, int end) {}

  /** Another name for a global, as rustc gives a function that equals an earlier one. */
  record Alias(String name, String aliasee, String linkage, int start) {}

  private static final Pattern PROGRAM_SPACE = Pattern.compile("(?:.*-)?P(\\d+).*");
  private static final Set<String> BEFORE_TYPE = Keywords.words("global constant type alias ifunc");
  private static final Set<String> INSIDE_GLOBAL =
      Keywords.words(
          "global constant alias ifunc thread_local addrspace externally_initialized inbounds nuw nusw nsw inrange");

  final List<Entity> functions = new ArrayList<>();
  final Map<String, Entity> functionsByName = new HashMap<>();

  /** Where each variable, alias and ifunc is described, from after its equals sign. */
  final Map<String, SourceSpans.Span> variables = new HashMap<>();

  final Map<String, Integer> types = new HashMap<>();
  final Map<String, Alias> aliases = new LinkedHashMap<>();
  final Map<String, List<Integer>> groups = new HashMap<>();
  final Map<String, Integer> metadata = new HashMap<>();

  private final Lexer lexer;
  private final Set<String> unnamed = new HashSet<>();
  private String layout = "";
  private boolean bigEndianLayout;
  private Triple triple = new Triple("");
  private final boolean bigEndian;
  private final Optional<DataLayout> dataLayout;

  Outline(SourceText source) {
    lexer = new Lexer(source, 0);
    scan();
    if (!unnamed.isEmpty()) {
      // Only now is it known which quoted numbers must be kept apart from unnamed globals.
      functions.clear();
      Stream.of(functionsByName, aliases, types, groups, metadata).forEach(Map::clear);
      variables.clear();
      lexer.seek(0);
      scan();
    }
    bigEndian = layout.isEmpty() ? triple.isBigEndian() : bigEndianLayout;
    dataLayout = layout.isEmpty() ? triple.defaultLayout() : Optional.of(DataLayout.parse(layout));
  }

  private void scan() {
    for (int count = 1; !lexer.is(Kind.END); count++) {
      if (count > Limits.ENTITIES) {
        throw Limits.exceeded(lexer, Limits.ENTITIES, "top-level entities");
      }
      if (!startsEntity(lexer)) {
        throw lexer.expected("a top-level entity, such as define or declare");
      }
      entity();
    }
  }

  /** As in opt, a module without a data layout takes its target's. */
  boolean bigEndian() {
    return bigEndian;
  }

  Triple triple() {
    return triple;
  }

  /** Returns the data layout as written, or the empty string. */
  String layout() {
    return layout;
  }

  /** Returns the layout that the module states, or else its target's, if that is known. */
  Optional<DataLayout> dataLayout() {
    return dataLayout;
  }

  /** Returns the address space of a function that names none. */
  String programAddressSpace() {
    if (layout.isEmpty()) {
      return triple.text().startsWith("avr") ? "1" : "0";
    }
    Matcher stated = PROGRAM_SPACE.matcher(layout);
    return stated.matches() ? stated.group(1) : "0";
  }

  /**
   * Returns the name of the global at {@code cursor}. To LLVM {@code @"3"} is a name and {@code @3}
   * a number. Both are read as {@code 3}, unless the module has both: then the first keeps its
   * quotes.
   */
  String globalName(Lexer cursor) {
    String name = cursor.name();
    return cursor.isQuoted() && unnamed.contains(name) ? '"' + name + '"' : name;
  }

  private String defineGlobal() {
    if (!lexer.isQuoted() && Lexer.isNumber(lexer.name())) {
      unnamed.add(lexer.name());
    }
    return globalName(lexer);
  }

  static boolean startsEntity(Lexer lexer) {
    return switch (lexer.kind()) {
      case WORD ->
          lexer.is("define")
              || lexer.is("declare")
              || lexer.is("attributes")
              || lexer.is("source_filename")
              || lexer.is("module")
              || (lexer.is("target") && lexer.peek() != '(');
      case GLOBAL, METADATA, SYMBOL -> lexer.peek() == '=';
      case LOCAL -> lexer.peek() == '=' && lexer.ahead(() -> lexer.accept('=') && lexer.is("type"));
      default -> false;
    };
  }

  private void entity() {
    if (lexer.is("define") || lexer.is("declare")) {
      function();
    } else if (lexer.accept("target")) {
      target();
    } else if (lexer.accept("module")) {
      lexer.expect("asm");
      lexer.name(Kind.STRING, "a string");
    } else if (lexer.accept("attributes")) {
      if (!lexer.is(Kind.GROUP)) {
        throw lexer.expected("an attribute group, such as #0");
      }
      String name = lexer.name();
      lexer.next();
      lexer.expect('=');
      groups.computeIfAbsent(name, unused -> new ArrayList<>()).add(lexer.start());
      skipValue();
    } else if (lexer.is(Kind.LOCAL)) {
      record(types);
    } else if (lexer.is(Kind.METADATA) && Lexer.isNumber(lexer.name())) {
      record(metadata);
    } else if (lexer.is(Kind.GLOBAL)) {
      variable();
    } else {
      lexer.next();
      lexer.expect('=');
      skipValue();
    }
  }

  private void target() {
    boolean isTriple = lexer.accept("triple");
    if (!isTriple) {
      lexer.expect("datalayout");
    }
    lexer.expect('=');
    int start = lexer.start();
    String value = lexer.name(Kind.STRING, "a string");
    if (isTriple) {
      triple = new Triple(value);
      return;
    }
    try {
      bigEndianLayout = DataLayout.parse(value).isBigEndian();
      layout = value;
    } catch (IllegalArgumentException malformed) {
      throw lexer.errorSince(start, String.valueOf(malformed.getMessage()));
    }
  }

  private void variable() {
    int start = lexer.start();
    String name = defineGlobal();

    lexer.next();
    lexer.expect('=');
    int value = lexer.start();
    String linkage = Linkage.at(lexer);
    skipValue();
    int end = lexer.start();
    variables.put(name, new SourceSpans.Span(value, end));
    String aliasee = lexer.visit(value, () -> aliasee(end));
    if (!aliasee.isEmpty()) {
      aliases.put(name, new Alias(name, aliasee, linkage, start));
    }
  }

  /** Returns the global that an alias names directly, or else the empty string. */
  private String aliasee(int end) {
    while (Keywords.isLinkage(lexer.word())) {
      lexer.next();
    }
    if (!lexer.accept("alias")) {
      return "";
    }
    while (lexer.start() < end && !lexer.is(Kind.GLOBAL)) {
      if (lexer.opens()) {
        lexer.skipGroup();
      } else {
        lexer.next();
      }
    }
    return lexer.start() < end ? globalName(lexer) : "";
  }

  private void record(Map<String, Integer> table) {
    String name = LocalNames.of(lexer, true);
    if (table.containsKey(name)) {
      throw lexer.error(lexer.spelling() + " is defined twice");
    }
    lexer.next();
    lexer.expect('=');
    table.put(name, lexer.start());
    skipValue();
  }

  /** Stops at a line that cannot go on with the value, so a misspelt define is not passed over. */
  private void skipValue() {
    boolean unfinished = true;
    while (!lexer.is(Kind.END) && !startsEntity(lexer)) {
      if (lexer.is(Kind.BAD) || lexer.closes()) {
        throw lexer.expected("the rest of this definition");
      }
      if (!unfinished && lexer.is(Kind.WORD) && lexer.startsLine() && !continuesValue()) {
        return;
      }
      unfinished = lexer.is(',') || BEFORE_TYPE.contains(lexer.word());
      if (lexer.opens()) {
        lexer.skipGroup();
      } else {
        lexer.next();
      }
    }
  }

  private boolean continuesValue() {
    return Keywords.isConstant(lexer.word())
        || Keywords.isLinkage(lexer.word())
        || INSIDE_GLOBAL.contains(lexer.word())
        || lexer.word().startsWith("uselistorder");
  }

  private void function() {
    if (functions.size() == Limits.FUNCTIONS) {
      throw Limits.exceeded(lexer, Limits.FUNCTIONS, "functions");
    }
    int start = lexer.start();
    boolean defined = lexer.is("define");
    String name = null;
    lexer.next();
    while (!lexer.is(Kind.END) && !startsEntity(lexer)) {
      if (name == null && lexer.is(Kind.GLOBAL)) {
        name = defineGlobal();
      }
      lexer.next();
    }
    if (name == null) {
      throw lexer.source().error(start, defined ? 6 : 7, "this function has no name, such as @f");
    }
    Entity entity = new Entity(name, defined, start, lexer.start());
    functions.add(entity);
    functionsByName.merge(name, entity, (old, added) -> old.defined() || !defined ? old : added);
  }
}
