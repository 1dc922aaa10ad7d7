package dev.soundcheck.llvm;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.MemoryEffects.Access;
import dev.soundcheck.ir.MemoryEffects.Location;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.Allocators;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.MemoryIntrinsic;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Triple;
import dev.soundcheck.llvm.AttributeParser.Gathered;
import dev.soundcheck.llvm.Lexer.Kind;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a call as an intrinsic's opcode, as a call to a function or through a pointer, or else as
 * text.
 */
final class CallParser {
  private static final Pattern LIBRARY =
      Pattern.compile("l?l?abs|f[fl]sl?l?|isascii|isdigit|toascii");
  private static final Set<String> INTRINSIC_ATTRIBUTES =
      Keywords.words("memory nocallback nocreateundeforpoison nofree nosync nounwind willreturn");
  private static final Pattern WITHOUT_EFFECT =
      Pattern.compile(
          "llvm\\.(donothing|dbg\\.(value|declare|assign|label|addr|func\\.start|region\\.(start|end)|stoppoint)|experimental\\.noalias\\.scope\\.decl)");

  /** These give their first operand. An annotation's others only say where it was written. */
  private static final Pattern IDENTITY =
      Pattern.compile("llvm\\.(annotation|threadlocal\\.address)(\\.[pi]\\d.*)?");

  private static final String IS_CONSTANT = "llvm.is.constant.";
  private static final Pattern WCHAR_SIZE =
      Pattern.compile("(?m)^!\\d+ = !\\{ *i32 \\d, *!\"wchar_size\", *i32 ([24]) *}");
  private static final String EXPECT_WITH_PROBABILITY = "llvm.expect.with.probability";

  private static final MemoryEffects TRAP_EFFECTS =
      MemoryEffects.NONE.with(Location.INACCESSIBLEMEM, Access.WRITE);

  private final FunctionParser function;
  private final ModuleParser module;
  private final Lexer lexer;
  private final VerbatimParser verbatim;

  CallParser(FunctionParser function, VerbatimParser verbatim) {
    this.function = function;
    this.module = function.module;
    this.lexer = function.lexer;
    this.verbatim = verbatim;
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
        return asText(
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
    if (name.startsWith("\1")
        && (LIBRARY.matcher(name.substring(1)).matches()
            || MathCalls.isKnownName(name.substring(1)))) {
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
        return asText(start, "noreturn on " + Names.global(name));
      }
      if (declares) {
        function.declareScope();
      }
      gathered.gap().ifPresent(function::notModelled);
      return lexer.is('[')
          ? asText(start, "an operand bundle")
          : scopes
              .map(
                  list ->
                      AliasMetadata.declaration(list)
                          .withOperands(List.of(function.implied(Constant.of(Type.I1, 1)))))
              .orElse(null);
    }
    MemoryIntrinsic onMemory = MemoryIntrinsic.named(name).orElse(null);
    Opcode opcode = name.startsWith("llvm.") && onMemory == null ? intrinsic(name) : Opcode.CALL;
    String obstacle =
        musttail ? "musttail" : indirect || onMemory != null ? null : obstacle(name, opcode);
    if (obstacle != null) {
      return asText(start, obstacle);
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
      return asText(start, "a metadata argument");
    }
    module.attributes.ofFunction(gathered);
    if (lexer.is('[') && opcode != Opcode.ASSUME) {
      return asText(start, "an operand bundle");
    }
    gathered.checkAllocation(type, types);
    // LLVM copies an intrinsic's attributes to a math call that it makes, which keeps this promise.
    boolean keepsPromises =
        MathCalls.isKnownName(name)
            && isBuiltin(name)
            && gathered.keywords.contains("nocreateundeforpoison")
            && INTRINSIC_ATTRIBUTES.containsAll(gathered.keywords);
    gathered.gap().filter(gap -> !keepsPromises).ifPresent(function::notModelled);
    if (opcode == Opcode.CALL
        && !indirect
        && onMemory == null
        && isKeptFromLibrary(name, type, types)) {
      gathered.add(FunctionAttribute.NOBUILTIN);
    }
    if (gathered.keywords.contains("builtin") && !mayAllocate(name)) {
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
          ? declared(written, called, convention, start)
          : through(pointer, written, called, convention);
    }
    if (!convention.isEmpty()) {
      return asText(start, "an intrinsic with a calling convention");
    }
    if (onMemory != null) {
      return onMemory(onMemory, written, start);
    }
    Instruction intrinsic = asIntrinsic(written, start);
    if (intrinsic.opcode() != Opcode.ASSUME || !lexer.is('[')) {
      return intrinsic;
    }
    boolean plain =
        arguments.equals(List.of(ValueAttributes.NONE))
            || arguments.equals(List.of(ValueAttributes.NOUNDEF));
    return (plain ? BundleParser.read(function, intrinsic) : Optional.<Instruction>empty())
        .orElseGet(() -> asText(start, "an operand bundle"));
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
            unnamed(prepend(Type.POINTER, signature.parameters())),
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

  private Instruction onMemory(MemoryIntrinsic intrinsic, Instruction written, int start) {
    Detail.Call call = written.call();
    List<Operand> operands = new ArrayList<>(written.operands());
    List<ValueAttributes> arguments = new ArrayList<>(call.arguments());
    MemoryUpgrades.upgrade(intrinsic, operands, arguments, function);
    Declaration callee = intrinsic.declaration(written.type(), operands).orElse(null);
    if (callee == null) {
      return asText(start, intrinsic.stem() + " with these operands");
    }
    if (call.has(FunctionAttribute.NORETURN) || call.returnedArgument().isPresent()) {
      function.notModelled("noreturn or returned on " + intrinsic.stem());
    }
    if (!call.attributes().memory().contains(callee.attributes().memory())) {
      function.notModelled(call.attributes().memory() + " on " + intrinsic.stem());
    }

    return written
        .withOperands(operands)
        .withDetail(new Detail.Call(callee, call.result(), arguments, call.attributes()));
  }

  /** Returns whether a call that could be to the C or C++ library is known not to be. */
  private boolean isKeptFromLibrary(String name, Type result, List<Type> arguments) {
    if (isLibraryName(name)) {
      return isDefined(name) || !isBuiltin(name);
    }
    if (!result.mayHoldPointer() && arguments.stream().noneMatch(Type::mayHoldPointer)) {
      return false;
    }
    if (!Allocators.isKnownName(name)) {
      return function.notBuiltin.contains("") || function.notBuiltin.contains(name);
    }
    Optional<Type> size =
        module.outline.dataLayout().map(layout -> new Type.Int(layout.indexBits(0)));

    // LLVM believes allockind on every target.
    return isDefined(name)
        || (!hasAllocationKind(name)
            && (!isBuiltin(name)
                || arguments.stream()
                    .anyMatch(
                        type -> type instanceof Type.Int && !size.equals(Optional.of(type)))));
  }

  private boolean mayAllocate(String name) {
    return Allocators.isKnownName(name) || hasAllocationKind(name);
  }

  private boolean hasAllocationKind(String name) {
    return module
        .callee(name)
        .filter(header -> header.attributes().keywords.contains("allockind"))
        .isPresent();
  }

  private boolean isDefined(String name) {
    Outline.Entity entity = module.outline.functionsByName.get(name);
    return entity != null && entity.defined();
  }

  private static boolean isLibraryName(String name) {
    return LIBRARY.matcher(name).matches() || MathCalls.isKnownName(name);
  }

  /** Returns whether the name of a C function has its C meaning in this function and target. */
  private boolean isBuiltin(String name) {
    if (function.notBuiltin.contains("") || function.notBuiltin.contains(name)) {
      return false;
    }
    Triple triple = module.outline.triple();
    boolean known = triple.hasLibraryFunction(name);
    if (!known && triple.text().isEmpty()) {
      function.mayBeUndefined("the C function " + name + " without a target triple");
    }
    return known;
  }

  private boolean isSpeculatable(String name, Opcode opcode) {
    ModuleParser.Header callee = module.callee(name).orElse(null);
    return opcode == Opcode.CALL
        ? callee != null && callee.declaration().attributes().has(FunctionAttribute.SPECULATABLE)
        : opcode.isPure() && opcode != Opcode.EXPECT;
  }

  /** Returns the opcode for an intrinsic's name, old or new, with or without its type suffixes. */
  private Opcode intrinsic(String name) {
    if (IDENTITY.matcher(name).matches()) {
      return Opcode.BITCAST;
    }
    if (name.startsWith(IS_CONSTANT)) {
      return Opcode.FREEZE;
    }
    String stem = IntrinsicNames.stem(name);
    if (stem.equals("llvm.vector.reverse")) {
      return Opcode.SHUFFLE;
    }
    Opcode opcode = stem.equals(EXPECT_WITH_PROBABILITY) ? Opcode.EXPECT : module.opcodes.get(stem);
    // These are not overloaded, so with a suffix LLVM takes them for unknown functions.
    if ((opcode == Opcode.TRAP || opcode == Opcode.ASSUME) && !stem.equals(name)) {
      return Opcode.OPAQUE;
    }
    return opcode != null
        ? opcode
        : module.opcodes.getOrDefault(IntrinsicNames.upgraded(stem), Opcode.OPAQUE);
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

  private Instruction declared(
      Instruction written, TypeParser.Signature signature, String convention, int start) {
    Detail.Call call = written.call();
    String name = call.callee().name();
    ModuleParser.Header header = module.callee(name).orElseThrow();
    if (isDefined(name)) {
      function.mayBeUndefined("a call to the defined function " + Names.global(name));
    }
    Declaration callee = header.declaration();
    List<Type> parameters = callee.parameters().stream().map(Parameter::type).toList();
    if (!signature.equals(
        new TypeParser.Signature(callee.returnType(), parameters, callee.variadic()))) {
      boolean fillsVarargs =
          callee.variadic()
              && signature.result().equals(callee.returnType())
              && Collections.indexOfSubList(signature.parameters(), parameters) == 0;
      if (!fillsVarargs) {
        function.mayBeUndefined("a call whose type differs from that of " + Names.global(name));
      }
      function.carry("type", signature.toString());
      // LLVM keeps such a call as it is, and applies only the callee's function attributes to it.
      callee =
          new Declaration(
              name,
              signature.result(),
              ValueAttributes.NONE,
              unnamed(signature.parameters()),
              signature.variadic(),
              callee.attributes());
      // Without a float, a callee such as @log is no function of the math library.
      if (LIBRARY.matcher(name).matches()
          || (MathCalls.isKnownName(name)
              && Stream.concat(parameters.stream(), signature.parameters().stream())
                  .anyMatch(Floats::occurIn))) {
        function.notModelled("a call whose type differs from that of " + Names.global(name));
      }
    }
    if (!convention.equals(callee.attributes().convention())) {
      return asText(start, "a call whose convention differs from that of " + Names.global(name));
    }
    header.attributes().gap().ifPresent(function::notModelled);
    Instruction instruction =
        written.withDetail(
            new Detail.Call(
                callee, call.result(), call.arguments(), siteAttributes(written, callee)));
    instruction = withAllocationFacts(instruction);
    if (Allocators.mayBeKnown(instruction.call())
        && (MemoryCall.of(instruction).isEmpty() || !callee.equals(header.declaration()))) {
      function.mayBeUndefined(Allocators.doubtAbout(instruction));
    }
    // The model lets nsz change only a call's result, so a witness could blame a changed argument.
    if (instruction.has(Flag.NSZ)
        && !MathCalls.isMathCall(instruction)
        && instruction.operands().stream().anyMatch(o -> Floats.occurIn(o.type()))) {
      function.mayBeUndefined("nsz on the arguments of " + Names.global(name));
    }
    // LLVM folds only what has the right prototype, but it knows more than is modelled.
    if (MathCalls.isKnownName(name)
        && !instruction.call().has(FunctionAttribute.NOBUILTIN)
        && instruction.operands().stream().anyMatch(o -> Floats.occurIn(o.type()))
        && !(MathCalls.isMathCall(instruction)
            && callee.equals(header.declaration())
            && convention.isEmpty()
            && module.outline.triple().hasMathFunction(name))) {
      function.notModelled("the C function " + name + " with this type or target");
    }
    // LLVM folds these by the target's C types, which the model takes to be the usual ones.
    if (LIBRARY.matcher(name).matches()
        && !instruction.call().has(FunctionAttribute.NOBUILTIN)
        && (module.outline.triple().hasShortInt()
            || !convention.isEmpty()
            || LibraryFunction.calledBy(instruction).isEmpty())) {
      function.notModelled("the C function " + name + " with this type or target");
    }
    return instruction;
  }

  /**
   * States on the result of a call the constants that {@code allocalign} and {@code allocsize}
   * promise. A modelled allocation has its size anyway.
   */
  private static Instruction withAllocationFacts(Instruction instruction) {
    if (!instruction.type().equals(Type.POINTER)) {
      return instruction;
    }
    Detail.Call call = instruction.call();
    PointerAttributes written = PointerAttributes.of(instruction.resultAttributes());
    ValueAttributes result = call.result();
    long alignment = Allocators.requestedAlignment(instruction);
    if (alignment > written.alignment()) {
      result = MemoryUpgrades.aligned(result, alignment);
    }
    long size = Allocators.promisedSize(instruction);
    if (size > written.dereferenceableOrNull() && MemoryCall.of(instruction).isEmpty()) {
      result = MemoryUpgrades.sized(result, size);
    }
    return instruction.withDetail(
        new Detail.Call(call.callee(), result, call.arguments(), call.attributes()));
  }

  /**
   * Returns the attributes of the call site. A {@link Detail.Call} does not know the types of
   * variadic arguments, so if none is a pointer, the site itself excludes argument memory.
   */
  private static FunctionAttributes siteAttributes(Instruction written, Declaration callee) {
    FunctionAttributes site = written.call().attributes();
    if (written.operands().size() <= callee.parameters().size()
        || written.operands().stream().anyMatch(operand -> operand.type().mayHoldPointer())) {
      return site;
    }
    MemoryEffects both = site.memory().intersect(callee.attributes().memory());
    MemoryEffects reached = both.with(Location.ARGMEM, Access.NONE);
    return reached.equals(both) || both.equals(MemoryEffects.UNKNOWN)
        ? site
        : site.withMemory(reached);
  }

  /** LLVM replaces the attributes of an intrinsic's declaration, so only the call's own count. */
  private Instruction asIntrinsic(Instruction written, int start) {
    Opcode opcode = written.opcode();
    Detail.Call call = written.call();
    List<Operand> operands = new ArrayList<>(written.operands());
    Set<Flag> flags = new HashSet<>(written.flags());
    if (call.callee().name().startsWith(EXPECT_WITH_PROBABILITY) && operands.size() == 3) {
      operands.remove(2);
    } else if (!opcode.legalFlags().isEmpty()) {
      // Old LLVM had ctlz and cttz without the flag.
      Operand absent =
          operands.size() == 1 && opcode != Opcode.ABS ? Constant.of(Type.I1, 0) : Constant.VOID;
      Operand immediate = operands.size() == 2 ? operands.remove(1) : absent;
      if (immediate.equals(Constant.of(Type.I1, 1))) {
        flags.addAll(opcode.legalFlags());
      } else if (!immediate.equals(Constant.of(Type.I1, 0))) {
        throw lexer.errorSince(
            start, opcode.mnemonic() + " takes a value, and then i1 true or i1 false");
      }
    }
    for (Operand operand : operands) {
      if (!operand.type().isModelled()) {
        return asText(start, opcode.mnemonic() + " with the type " + operand.type());
      }
    }
    if (!written.type().isModelled()) {
      return asText(start, opcode.mnemonic() + " with the type " + written.type());
    }
    FunctionAttribute contrary =
        opcode == Opcode.TRAP ? FunctionAttribute.WILLRETURN : FunctionAttribute.NORETURN;
    if (call.attributes().has(contrary)) {
      function.notModelled(contrary.keyword() + " on " + opcode.mnemonic());
    }
    if (opcode == Opcode.TRAP && !call.attributes().memory().contains(TRAP_EFFECTS)) {
      function.notModelled(call.attributes().memory() + " on " + opcode.mnemonic());
    }
    if (call.returnedArgument().isPresent()) {
      function.notModelled("returned on " + opcode.mnemonic());
    }
    if (opcode == Opcode.SHUFFLE) {
      return reversal(written, start);
    }
    if (opcode == Opcode.BITCAST) {
      return identity(written, start);
    }
    if (opcode == Opcode.FREEZE) {
      return isConstant(written, start);
    }
    if (call.arguments().stream().skip(operands.size()).anyMatch(ValueAttributes::excludesValues)) {
      function.notModelled("range or nofpclass on an immediate of " + opcode.mnemonic());
    }
    List<ValueAttributes> arguments = call.arguments().subList(0, operands.size());
    Detail detail = Detail.NONE;
    if (!call.result().equals(ValueAttributes.NONE)
        || !arguments.stream().allMatch(ValueAttributes.NONE::equals)) {
      List<Parameter> parameters = unnamed(operands.stream().map(Operand::type).toList());
      Declaration callee = Declaration.of(opcode.mnemonic(), written.type(), parameters);
      detail = new Detail.Call(callee, call.result(), arguments, FunctionAttributes.NONE);
    }
    return new Instruction(opcode, "", written.type(), operands, flags, detail, Metadata.NONE, 0);
  }

  /** Reads an intrinsic that gives its first operand as a bitcast, unless that loses a promise. */
  private Instruction identity(Instruction written, int start) {
    Detail.Call call = written.call();
    if (written.operands().isEmpty()
        || !isIdle(call.result(), written.operand(0))
        || !isIdle(call.arguments().get(0), written.operand(0))) {
      return asText(start, "an attribute on " + Names.global(call.callee().name()));
    }
    return Instruction.of(Opcode.BITCAST, "", written.type(), written.operand(0));
  }

  /**
   * Reads {@code llvm.is.constant} as true of a literal, and else as a choice, since inlining can
   * make any value a constant.
   */
  private Instruction isConstant(Instruction written, int start) {
    Detail.Call call = written.call();
    if (!written.type().equals(Type.I1)
        || !call.result().equals(ValueAttributes.NONE)
        || !call.arguments().equals(List.of(ValueAttributes.NONE))) {
      return asText(start, "llvm.is.constant with these operands or attributes");
    }
    return Instruction.of(
        Opcode.FREEZE,
        "",
        Type.I1,
        written.operand(0) instanceof Constant
            ? Constant.of(Type.I1, 1)
            : Constant.poison(Type.I1));
  }

  /** Returns whether attributes promise only what is known of a value anyway. */
  private boolean isIdle(ValueAttributes attributes, Operand value) {
    Global global =
        value instanceof Operand.Address address ? function.globals.get(address.global()) : null;
    if (global == null || global.mayBeNull()) {
      return attributes.equals(ValueAttributes.NONE);
    }
    return attributes.others().stream()
            .allMatch(word -> word.equals("nonnull") || word.startsWith("align "))
        && PointerAttributes.of(List.of(attributes)).alignment()
            <= module
                .outline
                .dataLayout()
                .map(layout -> layout.assumedAlignment(global))
                .orElse(1L);
  }

  /** Reads {@code llvm.vector.reverse} as the shuffle that it is on a fixed vector. */
  private Instruction reversal(Instruction written, int start) {
    Type type = written.type();
    Detail.Call call = written.call();
    if (!written.flags().isEmpty()
        || !call.result().equals(ValueAttributes.NONE)
        || !call.arguments().equals(List.of(ValueAttributes.NONE))) {
      return asText(start, "llvm.vector.reverse with flags or attributes");
    }
    int lanes = type.laneWidths().size();
    return Instruction.of(Opcode.SHUFFLE, "", type, written.operand(0), Constant.poison(type))
        .withDetail(
            new Detail.Indices(IntStream.range(0, lanes).mapToObj(i -> lanes - 1 - i).toList()));
  }

  private Instruction asText(int start, String construct) {
    function.restart(start);
    return verbatim.read(construct);
  }

  private static List<Parameter> unnamed(List<Type> types) {
    return types.stream().map(type -> Parameter.of("", type)).toList();
  }
}
