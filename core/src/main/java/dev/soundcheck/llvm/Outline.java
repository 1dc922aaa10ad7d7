package dev.soundcheck.llvm;

import dev.soundcheck.llvm.Lexer.Kind;
import dev.soundcheck.text.SourceText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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

  private static final String BIG_ENDIAN =
      "(aarch64_be|armeb|thumbeb|bpfeb|lanai|m68k|(powerpc|ppc|ppu)(32|64|spe)?|s390x|systemz|tce"
          + "|mips(eb|64|64eb|n32|allegrex|(isa32|isa64|n32)?r6|64r6)?|sparc(v9|64)?|riscv(32|64)be)";

  final List<Entity> functions = new ArrayList<>();
  final Map<String, Entity> functionsByName = new HashMap<>();
  final Set<String> variables = new HashSet<>();
  final Map<String, Integer> types = new HashMap<>();
  final Map<String, Integer> groups = new HashMap<>();
  final Map<String, Integer> metadata = new HashMap<>();

  private final Lexer lexer;
  private final boolean bigEndian;
  private @Nullable String layout;
  private String architecture = "";

  Outline(SourceText source) {
    lexer = new Lexer(source, 0);
    for (int count = 1; !lexer.is(Kind.END); count++) {
      if (count > Limits.ENTITIES) {
        throw Limits.exceeded(lexer, Limits.ENTITIES, "top-level entities");
      }
      if (!startsEntity(lexer)) {
        throw lexer.expected("a top-level entity, such as define or declare");
      }
      entity();
    }
    bigEndian = findByteOrder();
  }

  /** As in opt, a module without a data layout takes its target's. */
  boolean bigEndian() {
    return bigEndian;
  }

  private boolean findByteOrder() {
    return (layout == null || layout.isEmpty())
        ? architecture.matches(BIG_ENDIAN)
        : ("-" + layout + "-").lastIndexOf("-E-") > ("-" + layout + "-").lastIndexOf("-e-");
  }

  /** Returns whether C's {@code int} has 16 bits on the target. */
  boolean hasShortInt() {
    return architecture.equals("avr") || architecture.equals("msp430");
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
      boolean triple = lexer.accept("triple");
      if (!triple) {
        lexer.expect("datalayout");
      }
      lexer.expect('=');
      String value = lexer.name(Kind.STRING, "a string");
      if (triple) {
        architecture = value.split("-", 2)[0];
      } else {
        layout = value;
      }
    } else if (lexer.accept("module")) {
      lexer.expect("asm");
      lexer.name(Kind.STRING, "a string");
    } else if (lexer.accept("attributes")) {
      if (!lexer.is(Kind.GROUP)) {
        throw lexer.expected("an attribute group, such as #0");
      }
      record(groups);
    } else if (lexer.is(Kind.LOCAL)) {
      record(types);
    } else if (lexer.is(Kind.METADATA) && Lexer.isNumber(lexer.name())) {
      record(metadata);
    } else {
      if (lexer.is(Kind.GLOBAL)) {
        variables.add(lexer.name());
      }
      lexer.next();
      lexer.expect('=');
      skipValue();
    }
  }

  private void record(Map<String, Integer> table) {
    String name = lexer.name();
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
      unfinished = lexer.is(',') || lexer.is("global") || lexer.is("constant") || lexer.is("type");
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
        || lexer.is("global")
        || lexer.is("constant")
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
        name = lexer.name();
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
