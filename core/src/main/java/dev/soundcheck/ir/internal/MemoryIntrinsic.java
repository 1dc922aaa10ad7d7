package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.MemoryEffects.Access;
import dev.soundcheck.ir.MemoryEffects.Location;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The intrinsics that stay calls, with the signatures and attributes that LLVM 22 gives them.
 *
 * <p>A signature has a letter for the result, a colon, and one for each parameter. A capital
 * letter's type is a suffix of the name.
 *
 * <ul>
 *   <li>p: a pointer; q: a pointer for each lane; v: the vector; m: an i1 for each lane
 *   <li>i: any integer; b: an i8; w: an i32; f, k, l: a constant i1, i32, i64; -: void
 * </ul>
 */
public enum MemoryIntrinsic {
  MEMCPY_INLINE("memcpy.inline", "-:PPIf", MemoryCall.MEMCPY),
  MEMCPY("memcpy", "-:PPIf", MemoryCall.MEMCPY),
  MEMMOVE("memmove", "-:PPIf", MemoryCall.MEMMOVE),
  MEMSET_INLINE("memset.inline", "-:PbIf", MemoryCall.MEMSET),
  MEMSET("memset", "-:PbIf", MemoryCall.MEMSET),
  MEMCPY_ATOMIC("memcpy.element.unordered.atomic", "-:PPIk", MemoryCall.MEMCPY),
  MEMMOVE_ATOMIC("memmove.element.unordered.atomic", "-:PPIk", MemoryCall.MEMMOVE),
  MEMSET_ATOMIC("memset.element.unordered.atomic", "-:PbIk", MemoryCall.MEMSET),
  LIFETIME_START("lifetime.start", "-:P", MemoryCall.LIFETIME_START),
  LIFETIME_END("lifetime.end", "-:P", MemoryCall.LIFETIME_END),
  MASKED_LOAD("masked.load", "V:Pmv", MemoryCall.MASKED_LOAD),
  MASKED_GATHER("masked.gather", "V:Qmv", MemoryCall.MASKED_LOAD),
  MASKED_STORE("masked.store", "-:VPm", MemoryCall.MASKED_STORE),
  MASKED_SCATTER("masked.scatter", "-:VQm", MemoryCall.MASKED_STORE),
  EXPAND_LOAD("masked.expandload", "V:pmv", MemoryCall.MASKED_LOAD),
  COMPRESS_STORE("masked.compressstore", "-:Vpm", MemoryCall.MASKED_STORE),
  OBJECT_SIZE("objectsize", "I:Pfff", MemoryCall.OBJECT_SIZE),
  LAUNDER("launder.invariant.group", "p:P", MemoryCall.IDENTITY),
  STRIP("strip.invariant.group", "p:P", MemoryCall.IDENTITY),
  PTR_ANNOTATION("ptr.annotation", "p:PPpwp", MemoryCall.IDENTITY),
  VAR_ANNOTATION("var.annotation", "-:PPpwp", MemoryCall.NO_EFFECT),
  PREFETCH("prefetch", "-:Pkkk", MemoryCall.NO_EFFECT),
  FAKE_USE("fake.use", "-:", MemoryCall.NO_EFFECT),
  SIDE_EFFECT("sideeffect", "-:", null),
  INVARIANT_START("invariant.start", "p:lP", MemoryCall.INVARIANT_START),
  INVARIANT_END("invariant.end", "-:plP", MemoryCall.INVARIANT_END),
  // LLVM has no such intrinsic. It states C's restrict in the inlined functions of the C library.
  DISJOINT("soundcheck.disjoint", "-:pIpi", MemoryCall.DISJOINT),
  // These are modelled only where no alloca lies between them.
  STACK_SAVE("stacksave", "P:", MemoryCall.NO_EFFECT),
  STACK_RESTORE("stackrestore", "-:P", MemoryCall.NO_EFFECT);

  private static final List<MemoryIntrinsic> ALL = List.of(values());
  private static final Pattern SUFFIXES = Pattern.compile("(\\.(p\\d|v\\d|i\\d|nxv\\d).*)?");

  private final String stem;
  private final String signature;
  private final @Nullable MemoryCall meaning;

  MemoryIntrinsic(String name, String signature, @Nullable MemoryCall meaning) {
    this.stem = "llvm." + name;
    this.signature = signature.replace(":", "");
    this.meaning = meaning;
  }

  /** Returns the intrinsic of a name, with any type suffixes or none. */
  public static Optional<MemoryIntrinsic> named(String name) {
    for (MemoryIntrinsic intrinsic : ALL) {
      if (name.startsWith(intrinsic.stem)
          && SUFFIXES.matcher(name.substring(intrinsic.stem.length())).matches()) {
        return Optional.of(intrinsic);
      }
    }
    return Optional.empty();
  }

  public boolean isCalledBy(Instruction instruction) {
    return instruction.opcode() == Opcode.CALL
        && named(instruction.call().callee().name()).orElse(null) == this;
  }

  boolean isAtomic() {
    return stem.endsWith(".atomic");
  }

  /** Returns the name without type suffixes. */
  public String stem() {
    return stem;
  }

  /** Returns what a call does. One with no meaning is known only by its attributes. */
  public Optional<MemoryCall> meaning() {
    return Optional.ofNullable(meaning);
  }

  /** Returns the declaration for a call with this result and these operands, if they fit. */
  public Optional<Declaration> declaration(Type result, List<Operand> written) {
    boolean variadic = this == FAKE_USE;
    List<Operand> operands = variadic ? List.of() : written;
    if (operands.size() != signature.length() - 1) {
      return Optional.empty();
    }
    List<Type> types = new ArrayList<>(List.of(result));
    operands.forEach(operand -> types.add(operand.type()));
    Type vector = types.get(Math.max(0, signature.indexOf('V')));
    StringBuilder name = new StringBuilder(stem);
    List<Parameter> parameters = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      char letter = signature.charAt(i);
      if (!fits(Character.toLowerCase(letter), types.get(i), vector)
          || ("fkl".indexOf(letter) >= 0 && !isImmediate(operands.get(i - 1)))) {
        return Optional.empty();
      }
      name.append(Character.isUpperCase(letter) ? suffix(types.get(i)) : "");
      if (i > 0) {
        List<String> promises = letter == 'P' ? promises(i - 1) : List.of();
        parameters.add(
            new Parameter(
                "", types.get(i), new ValueAttributes(false, List.of(), false, promises)));
      }
    }
    if (isAtomic()
        && ((Lane.Bits) ((Constant) operands.get(3)).lanes().get(0)).unsigned().bitCount() != 1) {
      return Optional.empty();
    }
    return Optional.of(
        new Declaration(
            name.toString(), result, ValueAttributes.NONE, parameters, variadic, attributes()));
  }

  private static boolean isImmediate(Operand operand) {
    return operand instanceof Constant constant && constant.lanes().get(0) instanceof Lane.Bits;
  }

  private static boolean fits(char letter, Type type, Type vector) {
    return switch (letter) {
      case 'p' -> type.equals(Type.POINTER);
      case 'q' -> type.equals(Type.like(vector, Type.POINTER));
      case 'v' ->
          type.equals(vector)
              && Type.isVector(type)
              && !Type.scalarOf(type).equals(Type.Floating.X86_FP80);
      case 'm' -> type.equals(Type.like(vector, 1));
      case 'i' -> type instanceof Type.Int;
      case 'b' -> type.equals(new Type.Int(8));
      case 'w', 'k' -> type.equals(new Type.Int(32));
      case 'l' -> type.equals(new Type.Int(64));
      case 'f' -> type.equals(Type.I1);
      default -> type.equals(Type.VOID);
    };
  }

  private static String suffix(Type type) {
    Type scalar = Type.scalarOf(type);
    String lane =
        scalar instanceof Type.Floating
            ? (scalar.equals(Type.Floating.BFLOAT) ? "bf" : "f") + scalar.laneWidths().get(0)
            : scalar instanceof Type.Pointer ? "p0" : scalar.toString();
    return (Type.isVector(type) ? ".v" + type.laneWidths().size() : ".") + lane;
  }

  /** Returns the attributes of a pointer parameter. */
  private List<String> promises(int position) {
    String use = position == 0 ? "writeonly" : "readonly";
    return switch (this) {
      case MEMCPY, MEMCPY_INLINE -> List.of("captures(none)", "noalias", use);
      case MEMMOVE, MEMSET, MEMSET_INLINE, MEMCPY_ATOMIC, MEMMOVE_ATOMIC, MEMSET_ATOMIC ->
          List.of("captures(none)", use);
      case PREFETCH -> List.of("captures(none)", "readonly");
      case OBJECT_SIZE, LAUNDER, STRIP, PTR_ANNOTATION, VAR_ANNOTATION, STACK_RESTORE -> List.of();
      default -> List.of("captures(none)");
    };
  }

  private FunctionAttributes attributes() {
    MemoryEffects hidden = MemoryEffects.NONE.with(Location.INACCESSIBLEMEM, Access.READWRITE);
    MemoryEffects memory =
        switch (this) {
          case MEMSET, MEMSET_INLINE, MEMSET_ATOMIC, MASKED_STORE, COMPRESS_STORE ->
              MemoryEffects.NONE.with(Location.ARGMEM, Access.WRITE);
          case MASKED_LOAD, EXPAND_LOAD -> MemoryEffects.NONE.with(Location.ARGMEM, Access.READ);
          case MASKED_GATHER -> MemoryEffects.of(Access.READ);
          case MASKED_SCATTER -> MemoryEffects.of(Access.WRITE);
          case OBJECT_SIZE, STRIP, DISJOINT -> MemoryEffects.NONE;
          case LAUNDER,
              PTR_ANNOTATION,
              VAR_ANNOTATION,
              FAKE_USE,
              SIDE_EFFECT,
              STACK_SAVE,
              STACK_RESTORE ->
              hidden;
          case PREFETCH -> hidden.with(Location.ARGMEM, Access.READWRITE);
          default -> MemoryEffects.NONE.with(Location.ARGMEM, Access.READWRITE);
        };
    Set<FunctionAttribute> modelled =
        EnumSet.of(FunctionAttribute.NOUNWIND, FunctionAttribute.WILLRETURN);
    if (this == OBJECT_SIZE || this == LAUNDER || this == STRIP) {
      modelled.add(FunctionAttribute.SPECULATABLE);
    }
    // One that can be volatile may synchronise.
    List<String> promises =
        stem.startsWith("llvm.mem")
            ? List.of("nocallback", "nofree")
            : List.of("nocallback", "nofree", "nosync");
    return new FunctionAttributes(modelled, promises).withMemory(memory);
  }
}
