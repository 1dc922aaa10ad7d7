package dev.soundcheck.llvm;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.llvm.Lexer.Kind;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Writes functions as a module of their own. */
final class ModuleWriter {
  private final List<IrFunction> functions;
  private final Map<String, Declaration> callees = new LinkedHashMap<>();
  private final Map<String, String> variables = new LinkedHashMap<>();
  private final Map<String, Global> globals = new LinkedHashMap<>();
  private final Set<String> defined = new HashSet<>();
  private int loops;

  ModuleWriter(List<IrFunction> functions) {
    this.functions = functions;
    for (IrFunction function : functions) {
      if (!defined.add(function.name())) {
        throw new IllegalArgumentException(
            "two functions are named " + Names.global(function.name()));
      }
      if (function.bigEndian() != functions.get(0).bigEndian()) {
        throw new IllegalArgumentException("the functions differ in byte order");
      }
      function.instructions().forEach(this::collect);
      for (Global global : function.globals().values()) {
        globals.merge(global.name(), global, ModuleWriter::shared);
        global
            .function()
            .ifPresent(callee -> callees.merge(callee.name(), callee, ModuleWriter::fuller));
      }
    }
  }

  String text() {
    List<String> parts = new ArrayList<>();
    parts.add(functions.isEmpty() ? "" : target());
    StringBuilder needs = new StringBuilder();
    variables.forEach(
        (name, space) -> {
          if (!defined.contains(name) && !callees.containsKey(name) && !globals.containsKey(name)) {
            needs.append(Names.global(name) + " = external" + space + " global i8\n");
          }
        });
    globals.values().stream()
        .filter(global -> global.function().isEmpty() && !defined.contains(global.name()))
        .forEach(global -> needs.append(variable(global)));
    callees.values().stream()
        .filter(callee -> !defined.contains(callee.name()))
        .forEach(callee -> needs.append(header(callee, Declaration::toString)).append('\n'));
    parts.add(needs.toString());
    functions.forEach(function -> parts.add(definition(function)));
    parts.add(loopNodes(0, loops));
    parts.removeIf(String::isEmpty);
    return quoteGlobalNumbers(String.join("\n", parts));
  }

  /** Returns the line that declares or defines a variable. */
  static String variable(Global global) {
    boolean implied = global.linkage().equals(Linkage.EXTERNAL) && global.initializer().isPresent();
    return Names.global(global.name())
        + " = "
        + (implied ? "" : global.linkage() + " ")
        + (global.threadLocal() ? "thread_local " : "")
        + (global.unnamedAddress() ? "unnamed_addr " : "")
        + (global.constant() ? "constant " : "global ")
        + global.type()
        + global.initializer().map(value -> " " + value).orElse("")
        + (global.alignment() > 0 ? ", align " + global.alignment() : "")
        + "\n";
  }

  /** Spells a function's first line, with what is known of its address if that is taken. */
  private String header(Declaration function, Function<Declaration, String> spelling) {
    String plain = spelling.apply(function);
    Global global = globals.get(function.name());
    if (global == null) {
      return plain;
    }
    String convention = function.attributes().convention();
    FunctionAttributes before =
        new FunctionAttributes(Set.of(), convention.isEmpty() ? List.of() : List.of(convention));
    int end = spelling.apply(function.withAttributes(before)).length();
    return plain.substring(0, end)
        + (global.unnamedAddress() ? " unnamed_addr" : "")
        + plain.substring(end)
        + (global.alignment() > 0 ? " align " + global.alignment() : "");
  }

  /**
   * A pass may raise the alignment of a global, and that suits the function before the pass too.
   */
  private static Global shared(Global first, Global second) {
    if (first.function().isPresent() != second.function().isPresent()
        || !first.type().equals(second.type())
        || first.constant() != second.constant()
        || first.threadLocal() != second.threadLocal()
        || !first.initializer().equals(second.initializer())) {
      throw new IllegalArgumentException(
          "the functions differ on the global " + Names.global(first.name()));
    }
    return second.alignment() > first.alignment() ? second : first;
  }

  /** Functions of different targets share only their byte order, and the layout of their memory. */
  private String target() {
    IrFunction first = functions.stream().filter(Pointers::occurIn).findFirst().orElse(null);
    if (first != null) {
      return targetLine("datalayout", first.dataLayout()) + targetLine("triple", first.triple());
    }
    first = functions.get(0);
    for (IrFunction function : functions) {
      if (!function.triple().equals(first.triple())) {
        return first.bigEndian() ? "target datalayout = \"E\"\n" : "";
      }
    }
    return targetLine("datalayout", first.dataLayout()) + targetLine("triple", first.triple());
  }

  private static String targetLine(String part, String value) {
    String quoted = Names.quoted(value);
    return value.isEmpty()
        ? ""
        : "target " + part + " = " + (quoted.startsWith("\"") ? quoted : '"' + quoted + '"') + "\n";
  }

  /** Returns the nodes {@code first} on, for {@code count} loops that must make progress. */
  static String loopNodes(long first, int count) {
    StringBuilder text = new StringBuilder();
    for (long node = first; node < first + count; node++) {
      text.append("!" + node + " = distinct !{!" + node + ", !{!\"llvm.loop.mustprogress\"}}\n");
    }
    return text.toString();
  }

  private void collect(Instruction instruction) {
    instruction
        .callee()
        .ifPresent(callee -> callees.merge(callee.name(), callee, ModuleWriter::fuller));
    for (Operand operand : instruction.operands()) {
      if (operand instanceof Operand.Opaque constant && constant.text().contains("@")) {
        String type = constant.type().toString();
        Lexer lexer = new Lexer(SourceText.of(constant.text(), ""), 0);
        for (; !lexer.is(Kind.END); lexer.next()) {
          if (lexer.is(Kind.GLOBAL)) {
            variables.putIfAbsent(lexer.name(), type.startsWith("ptr") ? type.substring(3) : "");
          }
        }
      }
    }
  }

  private String definition(IrFunction function) {
    Set<String> inSequence = new HashSet<>();
    Set<String> quoted = new HashSet<>();
    for (String name : localsInOrder(function)) {
      if (Lexer.isNumber(name)) {
        (name.equals(String.valueOf(inSequence.size())) ? inSequence : quoted).add(name);
      }
    }
    // LLVM honours a loop's node only if all its latches have it, so a function's latches share
    // one.
    int node = loops;
    StringBuilder text =
        new StringBuilder(header(function.declaration(), Declaration::header)).append(" {\n");
    for (Block block : function.blocks()) {
      boolean entry = block.label().equals(function.entry().label());
      if (!entry || !inSequence.contains(block.label())) {
        text.append(Names.quoted(block.label())).append(":\n");
      }
      for (Instruction instruction : block.instructions()) {
        text.append("  ").append(instruction);
        if (instruction.metadata().mustProgress()) {
          text.append(", !llvm.loop !").append(node);
          loops = node + 1;
        }
        text.append('\n');
      }
    }
    String plain = text.append("}\n").toString();
    return quoted.isEmpty() ? plain : quote(plain, false, quoted::contains);
  }

  /** Returns the names of parameters, blocks and results, in the order that LLVM numbers them. */
  static List<String> localsInOrder(IrFunction function) {
    List<String> names = new ArrayList<>();
    function.parameters().forEach(parameter -> names.add(parameter.name()));
    for (Block block : function.blocks()) {
      names.add(block.label());
      block.instructions().stream()
          .filter(Instruction::hasResult)
          .forEach(i -> names.add(i.name()));
    }
    return names;
  }

  /** Globals have a sequence of numbers too, which a part of a module does not keep. */
  private String quoteGlobalNumbers(String text) {
    boolean any =
        Stream.of(defined, callees.keySet(), variables.keySet(), globals.keySet())
            .flatMap(Set::stream)
            .anyMatch(Lexer::isNumber);
    return any ? quote(text, true, Lexer::isNumber) : text;
  }

  private static String quote(String text, boolean globals, Predicate<String> which) {
    StringBuilder result = new StringBuilder();
    Lexer lexer = new Lexer(SourceText.of(text, ""), 0);
    int copied = 0;
    for (; !lexer.is(Kind.END); lexer.next()) {
      boolean named =
          globals ? lexer.is(Kind.GLOBAL) : lexer.is(Kind.LOCAL) || lexer.is(Kind.LABEL);
      if (named && !lexer.isQuoted() && which.test(lexer.name())) {
        int start = lexer.is(Kind.LABEL) ? lexer.start() : lexer.start() + 1;
        result.append(text, copied, start).append('"').append(lexer.name()).append('"');
        copied = start + lexer.name().length();
      }
    }
    return result.append(text, copied, text.length()).toString();
  }

  /** Of the calls to one name, only those of its declared type have attributes on their values. */
  private static Declaration fuller(Declaration first, Declaration second) {
    return hasValueAttributes(second) && !hasValueAttributes(first) ? second : first;
  }

  private static boolean hasValueAttributes(Declaration callee) {
    return !callee.result().equals(ValueAttributes.NONE)
        || callee.parameters().stream().anyMatch(p -> !p.attributes().equals(ValueAttributes.NONE));
  }
}
