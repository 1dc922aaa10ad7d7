package dev.soundcheck.llvm;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.llvm.AttributeParser.Gathered;
import dev.soundcheck.llvm.Lexer.Kind;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a module: its declarations, and then each definition on its own. */
final class ModuleParser {
  /** The line that declares or starts to define a function. */
  record Header(Declaration declaration, Gathered attributes, String linkage, long alignment) {}

  final Outline outline;
  final Lexer lexer;
  final TypeParser types;
  final ConstantParser constants;
  final AttributeParser attributes;
  final MetadataParser metadata;
  final Map<String, Header> declarations = new HashMap<>();
  final Map<String, Opcode> opcodes = new HashMap<>();
  final GlobalParser globals;
  private final Memoizer<String, Optional<Header>> definedHeaders = new Memoizer<>();

  /**
   * Whether the text is the printer's. The first release printed some IR that LLVM's verifier
   * rejects, and some that LLVM reads in another way.
   */
  final boolean printed;

  private int parts;

  /** Reads all but the definitions. A fault there may touch any function, so it is thrown. */
  ModuleParser(SourceText source, boolean printed) {
    this.printed = printed;
    outline = new Outline(source);
    lexer = new Lexer(source, 0);
    types = new TypeParser(lexer, outline.types);
    constants = new ConstantParser(lexer, types, outline);
    attributes = new AttributeParser(lexer, types, constants, outline.groups, printed);
    metadata = new MetadataParser(lexer, types, constants, outline.metadata, printed);
    for (Opcode opcode : Opcode.values()) {
      opcodes.put(opcode.mnemonic(), opcode);
    }
    globals = new GlobalParser(outline, lexer, types, this::callee);
    for (Outline.Entity entity : outline.functions) {
      if (!entity.defined()) {
        declare(entity);
      }
    }
  }

  List<IrModule.Definition> definitions() {
    Map<String, IrModule.Definition> definitions = new LinkedHashMap<>();
    SourceText source = lexer.source();
    long retained = 0;
    for (Outline.Entity entity : outline.functions) {
      if (!entity.defined()) {
        continue;
      }
      Supplier<IrFunction> function = () -> readAgain(entity);
      InputException error = null;
      try {
        if (definitions.containsKey(entity.name())) {
          throw source.error(entity.start(), 6, Names.global(entity.name()) + " is defined twice");
        }
        IrFunction read = FunctionParser.read(this, entity, null);
        retained += parts + constants.words() / 16;
        if (retained <= Limits.RETAINED_PARTS) {
          function = () -> read;
        }
      } catch (InputException invalid) {

        error = invalid;
      }
      int end = error == null ? lexer.previousEnd() : entity.end();
      if (error == null) {
        requireEnd(entity);
      }
      definitions.put(
          entity.name(),
          new IrModule.Definition(
              source, entity.name(), linkage(entity), entity.start(), end, function, error));
    }
    return List.copyOf(definitions.values());
  }

  private String linkage(Outline.Entity entity) {
    return lexer.visit(entity.start() + "define".length(), () -> Linkage.at(lexer));
  }

  /**
   * Reads from {@code define} or {@code declare} up to the body, naming parameters by {@code
   * names}.
   */
  Header header(@Nullable LocalNames names) {
    Gathered gathered = new Gathered();
    int start = lexer.start();
    lexer.next();
    metadata.ofFunction(gathered::notModelled);
    String linkage = Linkage.read(lexer, names != null);
    if (linkage.equals("extern_weak")) {
      gathered.notModelled("a call to an extern_weak function");
    }
    String convention = attributes.convention();
    AttributeParser.OfValue result = attributes.ofValue(gathered);
    Type returnType = types.any();
    String name = lexer.is(Kind.GLOBAL) ? outline.globalName(lexer) : "";
    lexer.name(Kind.GLOBAL, "the function's name, such as @f");
    List<Parameter> parameters = new ArrayList<>();
    boolean variadic = false;
    if (!lexer.accept('(')) {
      throw lexer.expected("'(' (a demangled name needs quotes, as in @\"f<int>()\")");
    }
    if (!lexer.is(')')) {
      do {
        variadic = lexer.accept("...");
        if (!variadic) {
          parameters.add(parameter(gathered, names, name.startsWith("llvm.")));
        }
      } while (!variadic && lexer.accept(','));
    }
    if (!lexer.accept(')')) {
      throw lexer.expected("',' or ')'");
    }
    long alignment = trailer(gathered);
    gathered.checkAllocation(returnType, parameters.stream().map(Parameter::type).toList());
    Declaration declaration =
        new Declaration(
            name,
            returnType,
            attributes.applied(result, returnType, true),
            parameters,
            variadic,
            gathered.finish(convention));
    attributes.require(violation(declaration, gathered), start, lexer.previousEnd());
    return new Header(declaration, gathered, linkage, alignment);
  }

  /**
   * Returns what a caller knows of a function, or nothing if it is defined with a faulty header.
   */
  Optional<Header> callee(String name) {
    Outline.Entity entity = outline.functionsByName.get(name);
    if (entity == null || !entity.defined()) {
      return Optional.ofNullable(declarations.get(name));
    }
    return definedHeaders.get(name, () -> lexer.visit(entity.start(), this::asDeclared));
  }

  private Optional<Header> asDeclared() {
    try {
      Header header = header(new LocalNames(lexer, true));
      List<Parameter> unnamed =
          header.declaration().parameters().stream()
              .map(p -> new Parameter("", p.type(), p.attributes()))
              .toList();
      return Optional.of(
          new Header(
              header.declaration().withParameters(unnamed),
              header.attributes(),
              header.linkage(),
              header.alignment()));
    } catch (InputException invalid) {
      // The error is reported for the definition itself.
      return Optional.empty();
    }
  }

  /** Returns the rule of LLVM's verifier that a header breaks, if any. */
  private static Optional<String> violation(Declaration function, Gathered gathered) {
    if (gathered.keywords.contains("builtin")) {
      return Optional.of("builtin applies only to a call");
    }
    if (gathered.keywords.contains("jumptable") && !gathered.keywords.contains("unnamed_addr")) {
      return Optional.of("jumptable needs unnamed_addr");
    }
    for (String position :
        function.attributes().carried().getOrDefault("allocsize", "").split(",", -1)) {
      int index = position.isEmpty() ? -1 : Integer.parseInt(position);
      if (index >= function.parameters().size()
          || (index >= 0 && !(function.parameters().get(index).type() instanceof Type.Int))) {
        return Optional.of("allocsize must name parameters that are integers");
      }
    }
    List<ValueAttributes> all = new ArrayList<>();
    List<Type> types = new ArrayList<>();
    for (Parameter parameter : function.parameters()) {
      all.add(parameter.attributes());
      types.add(parameter.type());
    }
    Optional<String> violation = AttributeRules.ofParameters(all, types, function.returnType());
    return violation.isPresent() ? violation : CallingConventions.violation(function);
  }

  /** Starts the count towards the limits of one function. */
  void startFunction() {
    parts = 0;
    constants.startFunction();
  }

  /** Counts an instruction, operand, block or parameter. */
  void count() {
    if (++parts > Limits.PARTS) {
      throw lexer.error(
          "this is over the limit of 1,000,000 instructions, operands, blocks and parameters in a function");
    }
  }

  /** Threads may share a module, and the parser has one cursor. */
  private synchronized IrFunction readAgain(Outline.Entity entity) {
    return FunctionParser.read(this, entity, null);
  }

  private Parameter parameter(Gathered gathered, @Nullable LocalNames names, boolean ofIntrinsic) {
    count();
    Type type = types.value();
    AttributeParser.OfValue read = attributes.ofValue(gathered);
    if (read.keywords().contains("immarg") && !ofIntrinsic) {
      throw lexer.errorSince(read.start(), "immarg applies only to intrinsics");
    }
    ValueAttributes own = attributes.applied(read, type, false);
    String name = names == null ? "" : names.define(lexer.is(Kind.LOCAL));
    if (names == null && lexer.is(Kind.LOCAL)) {
      lexer.next();
    }
    return new Parameter(name, type, own);
  }

  /**
   * Reads what follows the parameters, in LLVM's order. Placement in the binary and unwinding
   * change no value.
   *
   * @return the function's alignment, or 0 if none is written
   */
  private long trailer(Gathered gathered) {
    if (lexer.accept("unnamed_addr")) {
      gathered.keywords.add("unnamed_addr");
    } else {
      lexer.accept("local_unnamed_addr");
    }
    gathered.carryAbi(lexer.accept("addrspace") ? addressSpace() : "");
    attributes.ofFunction(gathered);
    acceptWithString("section");
    acceptWithString("partition");
    acceptWithGroup("comdat");
    long alignment = lexer.accept("align") ? lexer.number("an alignment", Long.MAX_VALUE) : 0;
    acceptWithString("gc");
    for (String word : List.of("prefix", "prologue", "personality")) {
      if (lexer.accept(word)) {
        int start = lexer.start();
        constants.read(types.value());
        if (word.equals("personality")) {
          gathered.personality = lexer.since(start);
        } else if (word.equals("prologue")) {
          gathered.notModelled("prologue data");
        }
      }
    }
    metadata.ofFunction(gathered::notModelled);
    return alignment;
  }

  private String addressSpace() {
    lexer.expect('(');
    String space =
        lexer.is(Kind.STRING)
            ? lexer.name(Kind.STRING, "an address space")
            : String.valueOf(lexer.number("an address space", 0xff_ffff));
    lexer.expect(')');
    return space.equals("P") || space.equals(outline.programAddressSpace())
        ? ""
        : "addrspace(" + space + ")";
  }

  private void acceptWithGroup(String word) {
    if (lexer.accept(word) && lexer.is('(')) {
      lexer.skipGroup();
    }
  }

  private void acceptWithString(String word) {
    if (lexer.accept(word)) {
      lexer.name(Kind.STRING, "a string");
    }
  }

  /** Pasted snippets often repeat a declaration, which is harmless if they agree. */
  private void declare(Outline.Entity entity) {
    lexer.seek(entity.start());
    Header header = header(null);
    requireEnd(entity);
    Header earlier = declarations.put(entity.name(), header);
    if (earlier != null
        && !(withoutCarried(earlier).equals(withoutCarried(header))
            && earlier.attributes().gap().equals(header.attributes().gap()))) {
      throw lexer
          .source()
          .error(entity.start(), 7, Names.global(entity.name()) + " is declared in two ways");
    }
  }

  private static Declaration withoutCarried(Header header) {
    FunctionAttributes all = header.declaration().attributes();
    return header
        .declaration()
        .withAttributes(new FunctionAttributes(all.modelled(), all.promises()));
  }

  private void requireEnd(Outline.Entity entity) {
    if (lexer.start() != entity.end() && !lexer.word().startsWith("uselistorder")) {
      throw lexer.expected(
          lexer.startsLine() || entity.defined()
              ? "a top-level entity, such as define or declare"
              : "an attribute");
    }
  }
}
