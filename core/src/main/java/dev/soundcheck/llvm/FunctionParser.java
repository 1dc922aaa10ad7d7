package dev.soundcheck.llvm;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.llvm.Lexer.Kind;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one definition, and validates it. */
final class FunctionParser {
  final ModuleParser module;
  final Lexer lexer;
  final LocalNames names;
  final Map<String, Global> globals = new HashMap<>();

  /** The library functions that calls do not mean here, with "" for all. */
  Set<String> notBuiltin = Set.of();

  /**
   * Whether there is an alloca, a byval or a variadic parameter, without which {@code tail} says
   * nothing.
   */
  boolean hasStack;

  /** The function that decides which landing pad catches what, as the header writes it. */
  String personality = "";

  private final @Nullable SourceSpans layout;

  private final Set<String> blocksDeclaringScopes = new HashSet<>();
  private String currentLabel = "";
  private @Nullable Unmodelled remark;
  private final Map<String, Unmodelled> doubts = new LinkedHashMap<>();

  /** The identity of the {@code !llvm.loop} node of each block whose loop must make progress. */
  private final Map<String, Integer> loopNodes = new HashMap<>();

  private final Map<String, String> carried = new HashMap<>();
  private int line;

  private FunctionParser(ModuleParser module, boolean apart, @Nullable SourceSpans layout) {
    this.module = module;
    this.lexer = module.lexer;
    this.names = new LocalNames(lexer, apart);
    this.layout = layout;
    if (layout != null) {
      layout.apart = apart;
    }
  }

  /** Reads {@code entity}, fills {@code layout} if there is one, and stops after the last brace. */
  static IrFunction read(ModuleParser module, Outline.Entity entity, @Nullable SourceSpans layout) {
    FunctionParser parser = new FunctionParser(module, false, layout);
    IrFunction function = parser.function(entity);
    boolean apart = parser.names.clash();
    if (apart) {
      parser = new FunctionParser(module, true, layout);
      function = parser.function(entity);
    }
    Optional<Validator.Problem> problem = Validator.check(function);
    if (problem.isPresent()) {
      SourceSpans places = new SourceSpans();
      new FunctionParser(module, apart, places).function(entity);
      throw locate(problem.get(), places, module.lexer);
    }
    function = parser.withMemoryChecked(function);
    // The first release gave each latch of a loop a node of its own.
    return module.printed ? function : LoopIds.reconcile(function, parser.loopNodes);
  }

  /** Adds to a valid function the remarks that depend on the whole of it. */
  private IrFunction withMemoryChecked(IrFunction function) {
    if (!Pointers.occurIn(function)) {
      return function;
    }
    List<Unmodelled> remarks = new ArrayList<>(remarks());
    List<Block> blocks =
        UnmodelledPromises.extract(
            MemoryUpgrades.withMarkersOnAllocas(function), blocksDeclaringScopes, remarks::add);
    TokenLimits.check(function, remarks::add);
    MemoryLimits.firstGap(function.withBlocks(blocks), module.outline.dataLayout())
        .ifPresent(remarks::add);
    return made(function.declaration(), blocks, remarks, function.line());
  }

  private List<Unmodelled> remarks() {
    return Stream.concat(Stream.ofNullable(remark), doubts.values().stream()).toList();
  }

  private IrFunction made(
      Declaration declaration, List<Block> blocks, List<Unmodelled> remarks, int first) {
    Outline outline = module.outline;
    IrFunction function =
        new IrFunction(
            declaration,
            blocks,
            outline.bigEndian(),
            remarks,
            first,
            outline.triple().text(),
            outline.layout());
    return globals.isEmpty() ? function : function.withGlobals(globals.values());
  }

  private static InputException locate(Validator.Problem problem, SourceSpans layout, Lexer lexer) {
    SourceSpans.Span span = layout.header;
    if (problem.instruction() >= 0 && problem.instruction() < layout.places.size()) {
      SourceSpans.Place place = layout.places.get(problem.instruction());
      span = new SourceSpans.Span(place.head.start(), place.operation.end());
      if (problem.operand() >= 0) {
        span = place.operands.get(problem.operand());
      } else if (problem.label() >= 0) {
        span = place.labels.get(problem.label());
      }
    }
    return lexer.source().error(span.start(), span.end() - span.start(), problem.message());
  }

  /** Notes that the current instruction has something that is not modelled. The first will do. */
  void notModelled(String construct) {
    if (remark == null) {
      remark = new Unmodelled(construct, line);
    }
  }

  /** Adds to what the current instruction carries: see {@link Metadata#carried()}. */
  void carry(String kind, String value) {
    carried.put(kind, value);
  }

  /** Notes something that a proof may ignore in a source, but a witness may not. */
  void mayBeUndefined(String construct) {
    doubts.putIfAbsent(construct, new Unmodelled(construct, line, true));
  }

  /** Reads a type, and says so if only its size keeps it from being modelled. */
  Type type() {
    int start = lexer.start();
    Type type = module.types.value();
    checkSize(type);
    if (layout != null && type instanceof Type.Struct) {
      layout.structs.putIfAbsent(type.toString(), lexer.since(start));
    }
    return type;
  }

  /** Reads a register or a constant of {@code type}. */
  Operand operand(Type type) {
    module.count();
    int start = lexer.start();
    Operand operand;
    if (lexer.is(Kind.LOCAL)) {
      operand = names.register(names.current(), type);
      lexer.next();
    } else {
      operand = module.constants.read(type);
      if (!(operand instanceof Constant)) {
        module.globals.reach(operand, globals, this);
      }
    }
    if (layout != null) {
      layout.current.operands.add(new SourceSpans.Span(start, lexer.previousEnd()));
      if (operand instanceof Constant
          && type instanceof Type.Struct
          && operand.toString().contains("{")) {
        layout.structs.putIfAbsent(operand.toString(), lexer.since(start));
      }
    }
    return operand;
  }

  /** Returns an operand that the text leaves out, such as the count of most allocas. */
  Operand implied(Operand operand) {
    if (layout != null) {
      layout.current.operands.add(new SourceSpans.Span(lexer.previousEnd(), lexer.previousEnd()));
    }
    return operand;
  }

  /** Notes that an operand of the current instruction, as an older LLVM wrote it, is not kept. */
  void dropOperand(int index) {
    if (layout != null) {
      layout.current.operands.remove(index);
    }
  }

  /** Notes an {@code llvm.experimental.noalias.scope.decl} in the current block. */
  void declareScope() {
    blocksDeclaringScopes.add(currentLabel);
  }

  /** Reads the name of a block. */
  String label() {
    int start = lexer.start();
    String label = names.label();
    if (layout != null) {
      layout.current.labels.add(new SourceSpans.Span(start, lexer.previousEnd()));
    }
    return label;
  }

  /** Goes back to the keyword of the current instruction, to read it another way. */
  void restart(int keyword) {
    lexer.seek(keyword);
    if (layout != null) {
      layout.current.operands.clear();
      layout.current.labels.clear();
    }
  }

  private void checkSize(Type type) {
    if (TypeParser.isOversized(type)) {
      notModelled(
          type
              + ", over the limit of "
              + Limits.WIDTH
              + " bits, or for a vector "
              + Limits.LANES
              + " lanes and "
              + Limits.VECTOR_BITS
              + " bits,");
    }
  }

  private IrFunction function(Outline.Entity entity) {
    module.startFunction();
    module.metadata.startFunction();
    lexer.seek(entity.start());
    int first = lexer.line();
    line = first;
    ModuleParser.Header header = module.header(names);
    header.attributes().gap().ifPresent(this::notModelled);
    header.declaration().parameters().forEach(parameter -> checkSize(parameter.type()));
    checkSize(header.declaration().returnType());
    header
        .declaration()
        .attributes()
        .carried()
        .forEach(
            (name, value) -> {
              if (AttributeTable.isOfAllocators(name)) {
                mayBeUndefined("the attribute " + name + "(" + value + ") on a definition");
              }
            });
    notBuiltin = header.attributes().notBuiltin;
    personality = header.attributes().personality;
    hasStack =
        hasAlloca(entity)
            || header.declaration().variadic()
            || header.declaration().parameters().stream()
                .anyMatch(p -> PointerAttributes.of(p).has("byval"));
    if (layout != null) {
      layout.places.clear();
      layout.header = new SourceSpans.Span(entity.start(), lexer.previousEnd());
    }
    if (!lexer.accept('{')) {
      throw lexer.expected("an attribute or '{'");
    }
    List<Block> blocks = new ArrayList<>();
    InstructionParser instructions = new InstructionParser(this);
    do {
      blocks.add(block(instructions, entity));
      while (lexer.accept("uselistorder")) {
        operand(module.types.value());
        lexer.expect(',');
        lexer.skipGroup();
      }
    } while (!lexer.accept('}'));
    return made(
        header.declaration(),
        VerbatimParser.withInferredTypes(blocks, header.declaration()),
        remarks(),
        first);
  }

  private boolean hasAlloca(Outline.Entity entity) {
    return lexer.source().text().substring(entity.start(), entity.end()).contains("alloca")
        && lexer.visit(
            lexer.start(),
            () -> {
              while (lexer.start() < entity.end() && !lexer.is("alloca")) {
                lexer.next();
              }
              return lexer.start() < entity.end();
            });
  }

  private Block block(InstructionParser parser, Outline.Entity entity) {
    module.count();
    String label = names.define(lexer.is(Kind.LABEL));
    currentLabel = label;
    List<Instruction> instructions = new ArrayList<>();
    List<SourceSpans.Span> dropped = new ArrayList<>();
    while (true) {
      if (lexer.start() >= entity.end()) {
        throw lexer.expected("'}' to close " + Names.global(entity.name()));
      }
      if (lexer.is('}') || lexer.is(Kind.LABEL)) {
        throw lexer.error(
            "the block " + Names.local(label) + " must end in a terminator, such as ret or br");
      }
      int start = lexer.start();
      Instruction instruction = statement(parser);
      if (instruction == null) {
        if (layout != null) {
          dropped.add(new SourceSpans.Span(start, lexer.previousEnd()));
        }
        continue;
      }
      if (layout != null) {
        layout.current.before.addAll(dropped);
        layout.current.end = lexer.previousEnd();
        layout.places.add(layout.current);
      }
      dropped.clear();
      instructions.add(instruction);
      if (instruction.isTerminator()) {
        if (instruction.metadata().mustProgress()) {
          loopNodes.put(label, module.metadata.lastLoopNode());
        }
        return new Block(label, instructions);
      }
    }
  }

  /** Reads an instruction, or returns null after a statement that has no effect. */
  private @Nullable Instruction statement(InstructionParser parser) {
    if (lexer.is(Kind.RECORD) && lexer.name().startsWith("dbg_")) {
      lexer.next();
      if (!lexer.is('(')) {
        throw lexer.expected("'('");
      }
      lexer.skipGroup();
      return null;
    }
    module.count();
    line = lexer.line();
    int start = lexer.start();
    int headEnd = lexer.end();
    String name = "";
    if (lexer.is(Kind.LOCAL)) {
      name = names.define(true);
      lexer.expect('=');
    }
    int keyword = lexer.start();
    if (layout != null) {
      layout.current = new SourceSpans.Place();
      layout.current.head = new SourceSpans.Span(start, headEnd);
    }
    carried.clear();
    Instruction read = parser.read();
    if (layout != null) {
      layout.current.operation = new SourceSpans.Span(keyword, lexer.previousEnd());
    }
    Type type = read == null ? Type.VOID : read.type();
    if (type.equals(Type.VOID) && !name.isEmpty()) {
      throw lexer.source().error(start, headEnd - start, "this instruction has no result to name");
    }
    if (read == null || !AliasMetadata.declaredBy(read).isEmpty()) {
      module.metadata.attachments(Instruction.of(Opcode.OPAQUE, "", Type.VOID), carried, gap -> {});
      return read;
    }
    if (!type.equals(Type.VOID)) {
      name = names.register(name.isEmpty() ? names.define(false) : name, type).name();
    }
    Metadata metadata =
        module.metadata.attachments(read.withName(name), carried, this::notModelled);
    for (String kind : metadata.carried().keySet()) {
      if (AttributeTable.isCallPromise(kind)
          && !UnmodelledPromises.isAccess(read.withName(name).withMetadata(metadata))) {
        mayBeUndefined("the metadata !" + kind + " on a call");
      }
    }
    return new Instruction(
        read.opcode(), name, type, read.operands(), read.flags(), read.detail(), metadata, line);
  }
}
