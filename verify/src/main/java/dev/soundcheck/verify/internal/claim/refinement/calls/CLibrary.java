package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Triple;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The definitions and declarations of {@code libc.ll}, for one width of {@code size_t}. */
final class CLibrary {
  /** How the names of the library's own helpers and events start. */
  static final String HELPER = "libc.";

  static final Type INT = new Type.Int(32);
  static final Type CHAR = new Type.Int(8);

  /** The names under which some systems export a function. */
  private static final Map<String, String> ALIASES =
      Map.of(
          "__strdup", "strdup",
          "__strndup", "strndup",
          "fwrite$UNIX2003", "fwrite",
          "fputs$UNIX2003", "fputs");

  /** The attributes that say how an integer is passed, and so change nothing of its value. */
  private static final Set<String> EXTENSIONS = Set.of("signext", "zeroext", "inreg");

  /** Each is read when it is first needed. */
  private static final class Narrow {
    static final CLibrary LIBRARY = new CLibrary(32);
  }

  private static final class Wide {
    static final CLibrary LIBRARY = new CLibrary(64);
  }

  private final Type size;
  private final IrModule module;

  private CLibrary(int width) {
    this.size = new Type.Int(width);
    this.module = IrReader.read(text(width), "libc.ll");
  }

  /** Returns the library as a module. */
  static String text(int width) {
    return "target datalayout = \"p:%d:%d\"\n".formatted(width, width)
        + Resources.read("libc.ll").replace("size_t", "i" + width);
  }

  /** Returns the library of a function's target, if that has one with the usual types. */
  static Optional<CLibrary> of(IrFunction function) {
    Triple triple = new Triple(function.triple());
    if (triple.hasShortInt() || !triple.hasLibraryFunction("strlen")) {
      return Optional.empty();
    }
    return DataLayout.of(function)
        .map(layout -> layout.indexBits(0))
        .filter(width -> width == 32 || width == 64)
        .map(width -> width == 32 ? Narrow.LIBRARY : Wide.LIBRARY);
  }

  /** Returns the standard name of what a call calls. */
  static String name(Instruction call) {
    String name = call.call().callee().name();
    return ALIASES.getOrDefault(name, name);
  }

  /** Returns {@code size_t}. */
  Type size() {
    return size;
  }

  Optional<IrFunction> body(String name) {
    return module.function(name);
  }

  Optional<Declaration> header(String name) {
    return body(name).map(IrFunction::declaration).or(() -> module.declaration(name));
  }

  /** Returns whether a call has the type of {@code header}, and passes its values as C does. */
  static boolean hasType(Instruction call, Declaration header) {
    Declaration callee = call.call().callee();
    return isPlain(call)
        && callee.returnType().equals(header.returnType())
        && callee.variadic() == header.variadic()
        && types(callee).equals(types(header));
  }

  /**
   * Returns whether a call has the name of a function of the library, and a type that the function
   * cannot have on the target. LLVM takes such a callee for an ordinary one.
   */
  static boolean isMisdeclared(Instruction call, IrFunction caller) {
    if (MathCalls.isKnownName(name(call))) {
      return call.operands().stream().noneMatch(o -> Floats.occurIn(o.type()))
          && !Floats.occurIn(call.type());
    }
    if (name(call).matches("ato(i|l|ll)|strtou?ll?")) {
      return !(call.type() instanceof Type.Int);
    }
    return Wide.LIBRARY
        .header(name(call))
        .filter(header -> !call.metadata().carried().containsKey("type"))
        .filter(
            header ->
                !kinds(header).equals(kinds(call.call().callee())) || hasWrongSize(call, caller))
        .isPresent();
  }

  /** Returns whether something that must be a {@code size_t} is another integer. */
  private static boolean hasWrongSize(Instruction call, IrFunction caller) {
    List<Type> narrow = signature(Narrow.LIBRARY.header(name(call)).orElseThrow());
    List<Type> wide = signature(Wide.LIBRARY.header(name(call)).orElseThrow());
    List<Type> written = signature(call.call().callee());
    int size = DataLayout.of(caller).map(layout -> layout.indexBits(0)).orElse(0);
    return size > 0
        && IntStream.range(0, written.size())
            .anyMatch(i -> !narrow.get(i).equals(wide.get(i)) && written.get(i).width() != size);
  }

  private static List<Type> signature(Declaration declaration) {
    return Stream.concat(Stream.of(declaration.returnType()), types(declaration).stream()).toList();
  }

  private static List<Type> kinds(Declaration declaration) {
    return signature(declaration).stream()
        .map(type -> type instanceof Type.Int ? INT : type)
        .toList();
  }

  private static List<Type> types(Declaration declaration) {
    return declaration.parameters().stream().map(Parameter::type).toList();
  }

  /** The reader carries a call's type if that differs from its callee's. */
  private static boolean isPlain(Instruction call) {
    return call.call().callee().attributes().convention().isEmpty()
        && !call.metadata().carried().containsKey("type")
        && EXTENSIONS.containsAll(PointerAttributes.of(call.resultAttributes()).passing())
        && IntStream.range(0, call.operands().size())
            .mapToObj(i -> PointerAttributes.of(call.operandAttributes(i)).passing())
            .allMatch(EXTENSIONS::containsAll);
  }

  /** Returns whether a call may be replaced by the function that {@code header} describes. */
  static boolean fits(Instruction call, Declaration header) {
    return hasType(call, header) && CallFit.promisesNoMore(call, header);
  }
}
