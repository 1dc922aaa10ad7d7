package dev.soundcheck.llvm;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.MemoryEffects.Access;
import dev.soundcheck.ir.MemoryEffects.Location;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Allocators;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Triple;
import dev.soundcheck.text.internal.Names;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Joins a call to its callee's declaration, and tells whether LLVM knows the callee by name. */
final class DeclaredCalls {
  private static final Pattern LIBRARY =
      Pattern.compile("l?l?abs|f[fl]sl?l?|isascii|isdigit|toascii");

  private final FunctionParser function;
  private final ModuleParser module;
  private final VerbatimParser verbatim;

  DeclaredCalls(FunctionParser function, VerbatimParser verbatim) {
    this.function = function;
    this.module = function.module;
    this.verbatim = verbatim;
  }

  Instruction declared(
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
      return verbatim.reread(
          start, "a call whose convention differs from that of " + Names.global(name));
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
    if (isLibraryName(name) && !passesAsDeclared(instruction.call())) {
      function.mayBeUndefined("a value that is not passed as " + Names.global(name) + " declares");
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

  /** Returns whether a call that could be to the C or C++ library is known not to be. */
  boolean isKeptFromLibrary(String name, Type result, List<Type> arguments) {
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

  boolean mayAllocate(String name) {
    return Allocators.isKnownName(name) || hasAllocationKind(name);
  }

  static boolean isLibraryName(String name) {
    return LIBRARY.matcher(name).matches() || MathCalls.isKnownName(name);
  }

  /** Returns whether the name of a C function has its C meaning in this function and target. */
  boolean isBuiltin(String name) {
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

  static List<Parameter> unnamed(List<Type> types) {
    return types.stream().map(type -> Parameter.of("", type)).toList();
  }

  /** Returns whether each attribute such as {@code inreg} on a call is on its callee too. */
  private static boolean passesAsDeclared(Detail.Call call) {
    List<Parameter> declared = call.callee().parameters();
    return call.callee().result().others().containsAll(call.result().others())
        && IntStream.range(0, declared.size())
            .allMatch(
                i ->
                    declared
                        .get(i)
                        .attributes()
                        .others()
                        .containsAll(call.arguments().get(i).others()));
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
}
