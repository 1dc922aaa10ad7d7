package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.MemoryCall.Allocator;
import dev.soundcheck.text.internal.Names;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Knows the functions that allocate and free, as LLVM's MemoryBuiltins does: those of C and C++ by
 * name and prototype, and any other by {@code allockind}.
 */
public final class Allocators {

  private static final Pattern NEW = Pattern.compile("_Zn[wa][jm](RKSt9nothrow_t)?");
  private static final Pattern DELETE = Pattern.compile("_Zd[la]Pv([jm]|RKSt9nothrow_t)?");
  private static final Pattern KNOWN =
      Pattern.compile(
          "(vec_)?(malloc|calloc|realloc|free)|p?valloc|reallocf|reallocarray|aligned_alloc|memalign|_Zn[wa][jm].*|_Zd[la]Pv.*|\\?\\?(2|3|_U|_V)@YA.*");

  private Allocators() {}

  /** Returns whether LLVM may take a function of this name for one that allocates or frees. */
  public static boolean isKnownName(String name) {
    return KNOWN.matcher(name).matches();
  }

  /**
   * Returns whether LLVM may take this call to allocate or free, whether or not that is modelled.
   */
  public static boolean mayBeKnown(Detail.Call call) {
    return !attribute(call, "allockind").isEmpty()
        || !attribute(call, "allocsize").isEmpty()
        || (isBuiltin(call) && isKnownName(call.callee().name()));
  }

  /** Returns whether LLVM may take an instruction to allocate or free, and the model does not. */
  public static boolean isOpaque(Instruction instruction) {
    return CallAccess.callsUnknown(instruction) && mayBeKnown(instruction.call());
  }

  /** Returns the doubt that a call gives its function if LLVM knows more of it than is modelled. */
  public static String doubtAbout(Instruction call) {
    return "what LLVM knows of the allocation function "
        + Names.global(call.call().callee().name());
  }

  /** Returns those attributes of a function or a call by which LLVM knows an allocator. */
  public static List<String> description(FunctionAttributes attributes) {
    return attributes.carried().entrySet().stream()
        .filter(each -> each.getKey().startsWith("alloc") || each.getKey().equals("builtin"))
        .map(Object::toString)
        .toList();
  }

  /**
   * Returns the description of a declaration, without what LLVM knows by its name and may write on
   * it.
   */
  public static List<String> descriptionBeyondName(Declaration callee) {
    List<String> said = new ArrayList<>(description(callee.attributes()));
    callee.attributes().carried().entrySet().stream()
        .filter(each -> followsFromName(callee, each.getKey(), each.getValue()))
        .forEach(each -> said.remove(each.toString()));
    return said;
  }

  private static boolean followsFromName(Declaration callee, String attribute, String value) {
    String name = callee.name();
    String plain = name.replaceFirst("^vec_", "");
    if (!isKnownName(name)
        || callee.attributes().has(FunctionAttribute.NOBUILTIN)
        || !hasPrototypeOfC(callee, plain)) {
      return false;
    }
    List<String> words = List.of(value.replace("\"", "").split(",", -1));
    return switch (attribute) {
      case "allocsize" -> words.equals(sizeOperands(plain));
      case "allockind" -> kindsByName(plain).containsAll(words);
      case "alloc-family" -> words.equals(List.of(plain.equals(name) ? "malloc" : "vec_malloc"));
      default -> false;
    };
  }

  /** LLVM describes none of C++'s functions, among which a placement new allocates nothing. */
  private static boolean hasPrototypeOfC(Declaration callee, String name) {
    String found = letters(callee.parameters().stream().map(Parameter::type));
    return !callee.variadic()
        && switch (name) {
          case "malloc", "valloc", "pvalloc" -> found.equals("i");
          case "calloc", "aligned_alloc", "memalign" -> found.equals("ii");
          case "realloc", "reallocf" -> found.equals("pi");
          case "reallocarray" -> found.equals("pii");
          case "free" -> found.equals("p");
          default -> false;
        };
  }

  private static List<String> sizeOperands(String name) {
    return switch (name) {
      case "calloc" -> List.of("0", "1");
      case "reallocarray" -> List.of("1", "2");
      case "realloc", "reallocf", "aligned_alloc", "memalign" -> List.of("1");
      default -> List.of("0");
    };
  }

  private static List<String> kindsByName(String name) {
    if (name.equals("free")) {
      return List.of("free");
    }
    return name.startsWith("realloc")
        ? List.of("realloc")
        : List.of("alloc", "aligned", name.equals("calloc") ? "zeroed" : "uninitialized");
  }

  /** Returns whether a modelled allocation is one of C's or C++'s, with its usual meaning. */
  public static boolean isStandard(Instruction call) {
    String name = call.call().callee().name();
    Allocator allocator = allocator(call).orElseThrow();
    List<Integer> factors =
        switch (name) {
          case "calloc" -> List.of(0, 1);
          case "realloc" -> List.of(1);
          default -> List.of(0);
        };
    return (name.matches("(m|c|re)alloc") || NEW.matcher(name).matches())
        && allocator.factors().equals(factors)
        && allocator.zeroed() == name.equals("calloc")
        && allocator.resizes() == name.equals("realloc")
        && requestedAlignment(call) == 1
        && PointerAttributes.of(List.of(call.call().callee().result())).alignment()
            <= 2 * call.operand(factors.get(0)).type().width() / Byte.SIZE;
  }

  static Optional<Allocator> allocator(Instruction instruction) {
    if (!instruction.type().equals(Type.POINTER) || !isPlainBuiltin(instruction)) {
      return Optional.empty();
    }
    String name = instruction.call().callee().name();
    List<String> kinds = kinds(instruction.call());
    if (NEW.matcher(name).matches()) {
      boolean nothrow = name.endsWith("_t");
      return Optional.of(
              new Allocator(name.substring(0, 4) + "m", List.of(0), false, nothrow, false))
          .filter(unused -> takes(instruction, nothrow ? "ip" : "i") && !kinds.contains("zeroed"));
    } else if (name.equals("realloc") && takes(instruction, "pi") && !kinds.contains("zeroed")) {
      return Optional.of(new Allocator(family(instruction.call()), List.of(1), false, true, true));
    } else if (kinds.contains("realloc")) {
      return !instruction.operands().isEmpty()
              && has(instruction, 0, "allocptr")
              && instruction.operand(0).type().equals(Type.POINTER)
          ? described(instruction, kinds)
          : Optional.empty();
    } else if (kinds.contains("alloc")
        && !(name.equals("malloc")
            && attribute(instruction.call(), "allocsize").isEmpty()
            && kinds.contains("uninitialized"))) {
      return described(instruction, kinds);
    } else if ((name.equals("malloc") || name.equals("valloc")) && takes(instruction, "i")) {
      return Optional.of(new Allocator("malloc", List.of(0), false, true, false));
    }
    return name.equals("calloc") && takes(instruction, "ii")
        ? Optional.of(new Allocator("malloc", List.of(0, 1), true, true, false))
        : Optional.empty();
  }

  /** Returns the family of the blocks that a call frees, if it frees its first operand. */
  static Optional<String> freedFamily(Instruction instruction) {
    if (!instruction.type().equals(Type.VOID)
        || instruction.operands().isEmpty()
        || !instruction.operand(0).type().equals(Type.POINTER)
        || !isPlainBuiltin(instruction)) {
      return Optional.empty();
    }
    String name = instruction.call().callee().name();
    if (DELETE.matcher(name).matches()) {
      return Optional.of(name.startsWith("_Zdl") ? "_Znwm" : "_Znam")
          .filter(
              unused ->
                  takes(
                      instruction, name.endsWith("Pv") ? "p" : name.endsWith("_t") ? "pp" : "pi"));
    }
    if (kinds(instruction.call()).contains("free")
        && has(instruction, 0, "allocptr")
        && !takesArena(instruction, 1)) {
      return Optional.of(family(instruction.call()));
    }
    return name.equals("free") && takes(instruction, "p")
        ? Optional.of("malloc")
        : Optional.empty();
  }

  /** The attributes must give the block's size and contents, and any alignment as a constant. */
  private static Optional<Allocator> described(Instruction instruction, List<String> kinds) {
    Detail.Call call = instruction.call();
    List<Integer> factors = factors(instruction);
    if (factors.isEmpty() || takesArena(instruction, kinds.contains("realloc") ? 1 : 0)) {
      return Optional.empty();
    }
    for (int i = 0; i < instruction.operands().size(); i++) {
      if (has(instruction, i, "allocalign")
          && !instruction
              .operand(i)
              .equals(
                  Constant.of(instruction.operand(i).type(), requestedAlignment(instruction)))) {
        return Optional.empty();
      }
    }
    return kinds.contains("zeroed") == kinds.contains("uninitialized")
        ? Optional.empty()
        : Optional.of(
            new Allocator(
                family(call), factors, kinds.contains("zeroed"), true, kinds.contains("realloc")));
  }

  /** Returns whether an operand from {@code first} on is a pointer, which the callee may use. */
  private static boolean takesArena(Instruction instruction, int first) {
    return !isKnownName(instruction.call().callee().name())
        && instruction.operands().stream()
            .skip(first)
            .anyMatch(each -> each.type().mayHoldPointer());
  }

  /** Returns the positions of the operands that {@code allocsize} names, if it is valid. */
  static List<Integer> factors(Instruction instruction) {
    List<Integer> factors = new ArrayList<>();
    for (String position : attribute(instruction.call(), "allocsize").split(",", -1)) {
      int index = position.matches("\\d{1,9}") ? Integer.parseInt(position) : Integer.MAX_VALUE;
      if (index >= instruction.operands().size()
          || !(instruction.operand(index).type() instanceof Type.Int)) {
        return List.of();
      }
      factors.add(index);
    }

    return factors;
  }

  /** Returns the bytes that {@code allocsize} promises, or 0 unless that is a valid constant. */
  public static long promisedSize(Instruction call) {
    BigInteger size =
        factors(call).stream()
            .map(
                i ->
                    call.operand(i) instanceof Constant constant
                            && constant.lanes().get(0) instanceof Lane.Bits bits
                        ? bits.signed(constant.type().width()).max(BigInteger.ZERO)
                        : BigInteger.ZERO)
            .reduce(BigInteger::multiply)
            .orElse(BigInteger.ZERO);
    return size.bitLength() < Integer.SIZE ? size.longValue() : 0;
  }

  /**
   * Returns the alignment that a call asks for with {@code allocalign}, or 1 unless that is a valid
   * constant.
   */
  public static long requestedAlignment(Instruction call) {
    for (int i = 0; i < call.operands().size(); i++) {
      if (has(call, i, "allocalign")
          && call.operand(i) instanceof Constant constant
          && constant.lanes().get(0) instanceof Lane.Bits bits
          && bits.unsigned().bitLength() < Integer.SIZE
          && bits.unsigned().bitCount() == 1) {
        return bits.unsigned().longValue();
      }
    }
    return 1;
  }

  private static String family(Detail.Call call) {
    String family = attribute(call, "alloc-family");
    return family.isEmpty() && call.callee().name().matches("(re|[mcv])alloc|free")
        ? "malloc"
        : family;
  }

  /** A call site that says {@code builtin} overrides {@code nobuiltin}. */
  private static boolean isBuiltin(Detail.Call call) {
    return !call.has(FunctionAttribute.NOBUILTIN)
        || call.attributes().carried().containsKey("builtin");
  }

  /** The reader carries the type of a call only where it differs from the callee's. */
  private static boolean isPlainBuiltin(Instruction instruction) {
    Detail.Call call = instruction.call();
    return isBuiltin(call)
        && !call.isIndirect()
        && !call.callee().variadic()
        && !instruction.metadata().carried().containsKey("type");
  }

  /**
   * Returns whether the operands are as {@code letters} lists them: i for an integer, p for a
   * pointer.
   */
  private static boolean takes(Instruction instruction, String letters) {
    return instruction.call().callee().attributes().convention().isEmpty()
        && letters(instruction.operands().stream().map(Operand::type)).equals(letters);
  }

  private static String letters(Stream<Type> types) {
    return types
        .map(type -> type instanceof Type.Int ? "i" : type.equals(Type.POINTER) ? "p" : "?")
        .collect(Collectors.joining());
  }

  private static boolean has(Instruction instruction, int operand, String attribute) {
    return PointerAttributes.of(instruction.operandAttributes(operand)).has(attribute);
  }

  static List<String> kinds(Detail.Call call) {
    return List.of(attribute(call, "allockind").replace("\"", "").split(",", -1));
  }

  static String attribute(Detail.Call call, String key) {
    return call.attributes()
        .carried()
        .getOrDefault(key, call.callee().attributes().carried().getOrDefault(key, ""));
  }
}
