package dev.soundcheck.llvm;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.MemoryIntrinsic;
import dev.soundcheck.llvm.AttributeParser.Gathered;
import dev.soundcheck.llvm.Lexer.Kind;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a call as an intrinsic's opcode, as a call to a function or through a pointer, or else as
 * text.
 */
final class CallParser {
  private static final Set<String> INTRINSIC_ATTRIBUTES =
      Keywords.words("memory nocallback nocreateundeforpoison nofree nosync nounwind willreturn");
  private static final Pattern WITHOUT_EFFECT =
      Pattern.compile(
          "llvm\\.(donothing|dbg\\.(value|declare|assign|label|addr|func\\.start|region\\.(start|end)|stoppoint)|experimental\\.noalias\\.scope\\.decl)");

  private static final Pattern WCHAR_SIZE =
      Pattern.compile("(?m)^!\\d+ = !\\{ *i32 \\d, *!\"wchar_size\", *i32 ([24]) *}");

  private final FunctionParser function;
  private final ModuleParser module;
  private final Lexer lexer;
  private final VerbatimParser verbatim;
  private final IntrinsicCalls intrinsics;
  private final DeclaredCalls callees;

  CallParser(FunctionParser function, VerbatimParser verbatim) {
    this.function = function;
    this.module = function.module;
    this.lexer = function.lexer;
    this.verbatim = verbatim;
    this.intrinsics = new IntrinsicCalls(function, verbatim);
    this.callees = new DeclaredCalls(function, verbatim);
  }

  /** Returns the call, or null if it has no effect. */
  @Nullable Instruction read() {
    int start = lexer.start();
    boolean musttail = lexer.is("musttail");
    boolean tail = lexer.is("tail");
    if (!lexer.is("call")) {
      lexer.next();
    }
    lexer.expect("call");
    Gathered gathered = new Gathered();
    Set<Flag> fastMath = EnumSet.noneOf(Flag.class);
    while (Keywords.isFastMath(lexer.word())) {
      fastMath.addAll(Keywords.fastMath(lexer.word()));
      lexer.next();
    }
    String convention = module.attributes.convention();
    AttributeParser.OfValue resultAttributes = module.attributes.ofValue(gathered);
    boolean usualSpace =
        lexer.is("addrspace")
            ? module.types.pointerInSpace().equals(Type.POINTER)
            : module.outline.programAddressSpace().equals("0");
    Type type = module.types.any();
    TypeParser.Signature signature = lexer.is('(') ? module.types.signature(type) : null;
    if (!lexer.is(Kind.GLOBAL)) {
      if (!lexer.is(Kind.LOCAL) && !lexer.is("asm") && !Keywords.isConstant(lexer.word())) {
        throw lexer.expected("a function to call, such as @f");
      }
      if (lexer.is("asm") || !usualSpace) {
        return verbatim.reread(
            start, lexer.is("asm") ? "inline assembly" : "a call into another address space");
      }
    }
    boolean indirect = !lexer.is(Kind.GLOBAL);
    String name = indirect ? "" : module.outline.globalName(lexer);
    if (Lexer.isNumber(name)) {
      // Another module may have the same digits with or without quotes, for another function.
      function.carry("callee", lexer.spelling());
    }
    // LLVM skips the mark that keeps a name from being mangled, and may then know a C function.
    if (name.startsWith("\1") && DeclaredCalls.isLibraryName(name.substring(1))) {
      function.mayBeUndefined("the C function " + Names.global(name));
    }
    if (!module.printed && !CallingConventions.isCallable(convention)) {
      throw lexer.errorSince(start, "a function of " + convention + " cannot be called");
    }
    if (convention.isEmpty() && WITHOUT_EFFECT.matcher(name).matches()) {
      lexer.next();
      boolean declares = name.endsWith("scope.decl");
      Optional<String> scopes =
          declares ? lexer.visit(lexer.start(), module.metadata::declaredScopes) : Optional.empty();
      lexer.skipGroup();
      module.attributes.ofFunction(gathered);
      if (gathered.finish("").has(FunctionAttribute.NORETURN)) {
        return verbatim.reread(start, "noreturn on " + Names.global(name));
      }
      if (declares) {
        function.declareScope();
      }
      gathered.gap().ifPresent(function::notModelled);
      return lexer.is('[')
          ? verbatim.reread(start, "an operand bundle")
          : scopes
              .map(
                  list ->
                      AliasMetadata.declaration(list)
                          .withOperands(List.of(function.implied(Constant.of(Type.I1, 1)))))
              .orElse(null);
    }
    MemoryIntrinsic onMemory = MemoryIntrinsic.named(name).orElse(null);
    Opcode opcode =
        name.startsWith("llvm.") && onMemory == null ? intrinsics.opcodeOf(name) : Opcode.CALL;
    String obstacle =
        musttail ? "musttail" : indirect || onMemory != null ? null : obstacle(name, opcode);
    if (obstacle != null) {
      return verbatim.reread(start, obstacle);
    }
    List<Operand> operands = new ArrayList<>();
    List<ValueAttributes> arguments = new ArrayList<>();
    Operand pointer = null;
    if (indirect) {
      pointer = function.operand(Type.POINTER);
    } else {
      lexer.next();
    }
    List<Type> types = new ArrayList<>();
    boolean immediates =
        onMemory != null
            || opcode == Opcode.EXPECT
            || opcode == Opcode.IS_FPCLASS
            || !opcode.legalFlags().isEmpty();
    if (!arguments(operands, types, arguments, gathered, immediates)) {
      return verbatim.reread(start, "a metadata argument");
    }
    module.attributes.ofFunction(gathered);
    if (lexer.is('[') && opcode != Opcode.ASSUME) {
      return verbatim.reread(start, "an operand bundle");
    }
    gathered.checkAllocation(type, types);
    // LLVM copies an intrinsic's attributes to a math call that it makes, which keeps this promise.
    boolean keepsPromises =
        MathCalls.isKnownName(name)
            && callees.isBuiltin(name)
            && gathered.keywords.contains("nocreateundeforpoison")
            && INTRINSIC_ATTRIBUTES.containsAll(gathered.keywords);
    gathered.gap().filter(gap -> !keepsPromises).ifPresent(function::notModelled);
    if (opcode == Opcode.CALL
        && !indirect
        && onMemory == null
        && callees.isKeptFromLibrary(name, type, types)) {
      gathered.add(FunctionAttribute.NOBUILTIN);
    }
    if (gathered.keywords.contains("builtin") && !callees.mayAllocate(name)) {
      function.notModelled("the attribute builtin");
    }
    if (tail && function.hasStack && opcode == Opcode.CALL) {
      gathered.markTail();
    }
    if (name.equals("wcslen")) {
      WCHAR_SIZE
          .matcher(lexer.source().text())
          .results()
          .findFirst()
          .ifPresent(flag -> gathered.markWideCharacter(flag.group(1)));
    }
    module.attributes.require(
        AttributeRules.ofParameters(arguments, types, type), start, lexer.previousEnd());
    if (!module.printed
        && gathered.keywords.contains("speculatable")
        && onMemory == null
        && !isSpeculatable(name, opcode)) {
      throw lexer.errorSince(start, "a call can be speculatable only if its callee is");
    }

    Detail.Call call =
        new Detail.Call(
            Declaration.of(name, type, List.of()),
            module.attributes.applied(resultAttributes, type, true),
            arguments,
            gathered.finish(""));
    Instruction written =
        new Instruction(opcode, "", type, operands, fastMath, call, Metadata.NONE, 0);
    if (opcode == Opcode.CALL && onMemory == null) {
      TypeParser.Signature called =
          signature == null ? new TypeParser.Signature(type, types, false) : signature;
      return pointer == null
          ? callees.declared(written, called, convention, start)
          : through(pointer, written, called, convention);
    }
    if (!convention.isEmpty()) {
      return verbatim.reread(start, "an intrinsic with a calling convention");
    }
    if (onMemory != null) {
      return intrinsics.onMemory(onMemory, written, start);
    }
    Instruction intrinsic = intrinsics.asIntrinsic(written, start);
    if (intrinsic.opcode() != Opcode.ASSUME || !lexer.is('[')) {
      return intrinsic;
    }
    boolean plain =
        arguments.equals(List.of(ValueAttributes.NONE))
            || arguments.equals(List.of(ValueAttributes.NOUNDEF));
    return (plain ? BundleParser.read(function, intrinsic) : Optional.<Instruction>empty())
        .orElseGet(() -> verbatim.reread(start, "an operand bundle"));
  }

  /** Makes the pointer the first argument of a callee without a name. */
  private static Instruction through(
      Operand pointer, Instruction written, TypeParser.Signature signature, String convention) {
    Detail.Call call = written.call();
    Declaration callee =
        new Declaration(
            "",
            signature.result(),
            ValueAttributes.NONE,
            DeclaredCalls.unnamed(prepend(Type.POINTER, signature.parameters())),
            signature.variadic(),
            new Gathered().finish(convention));
    return written
        .withOperands(prepend(pointer, written.operands()))
        .withDetail(
            new Detail.Call(
                callee,
                call.result(),
                prepend(ValueAttributes.NONE, call.arguments()),
                call.attributes()));
  }

  private static <T> List<T> prepend(T first, List<T> rest) {
    return Stream.concat(Stream.of(first), rest.stream()).toList();
  }

  private boolean isSpeculatable(String name, Opcode opcode) {
    ModuleParser.Header callee = module.callee(name).orElse(null);
    return opcode == Opcode.CALL
        ? callee != null && callee.declaration().attributes().has(FunctionAttribute.SPECULATABLE)
        : opcode.isPure() && opcode != Opcode.EXPECT;
  }

  private @Nullable String obstacle(String name, Opcode opcode) {
    if (opcode != Opcode.CALL) {
      return opcode == Opcode.OPAQUE ? "the intrinsic " + Names.global(name) : null;
    }
    if (module.outline.functionsByName.containsKey(name)) {
      return module.callee(name).isPresent()
          ? null
          : "a call to the invalid function " + Names.global(name);
    }
    if (!module.outline.variables.containsKey(name)) {
      throw lexer.error(lexer.spelling() + " is not declared; add a declare line for it");
    }
    return "a call through " + Names.global(name);
  }

  /** Reads the arguments, unless one is metadata or a label, which are no values. */
  private boolean arguments(
      List<Operand> operands,
      List<Type> types,
      List<ValueAttributes> attributes,
      Gathered call,
      boolean immediates) {
    lexer.expect('(');
    if (!lexer.is(')')) {
      do {
        if (lexer.is("metadata") || lexer.is("label")) {
          return false;
        }
        Type type = function.type();
        AttributeParser.OfValue read = module.attributes.ofValue(call);
        if (read.keywords().contains("immarg") && !immediates) {
          throw lexer.errorSince(read.start(), "this parameter is not immarg");
        }
        attributes.add(module.attributes.applied(read, type, false));
        types.add(type);
        operands.add(function.operand(type));
      } while (lexer.accept(','));
    }
    if (!lexer.accept(')')) {
      throw lexer.expected("',' or ')'");
    }
    return true;
  }
}
