package dev.soundcheck.generators;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.semantics.Semantics;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What generated functions may contain. Start from {@link #everything()}, {@link #small()} or
 * {@link #floats}. It is immutable: each {@code with} method makes a copy, or throws {@link
 * IllegalArgumentException} if its argument is out of the bounds that it states.
 */
public final class Profile {
  private static final int MOST_LANES = 4_096;
  private static final Set<Opcode> FLOAT_OPCODES =
      EnumSet.range(Opcode.FNEG, Opcode.REDUCE_FMAXIMUM);
  private static final List<String> LAYOUTS =
      List.of("e", "E", "e-p:32:32", "E-p:16:16", "e-p:8:8");

  private List<Integer> widths = Values.WIDTHS;
  private List<Opcode> opcodes =
      Arrays.stream(Opcode.values()).filter(Profile::isOptional).toList();
  private Set<Flag> flags = EnumSet.range(Flag.NUW, Flag.MIN_IS_POISON);
  private List<Type.Floating> formats = List.of();
  private List<String> dataLayouts = List.of();
  private int minSize = 1;
  private int maxSize = 8;
  private int maxParameters = 3;
  private int maxLanes = 4;
  private boolean undef = true;
  private boolean poison = true;
  private boolean attributes = true;
  private boolean bitArithmetic = true;

  private Profile() {}

  /**
   * Returns the profile with every modelled opcode and flag on integers, widths from i1 to i128, 1
   * to 8 operations, 3 parameters and 4 lanes at most, undef, poison and attributes. It gains the
   * integer opcodes and flags that a later release models. {@link Opcode#CLMUL} alone must be asked
   * for, by {@link #withOpcodes}.
   */
  public static Profile everything() {
    return new Profile();
  }

  /** Returns {@link #everything()} on scalars of i1 to i4, whose inputs can be exhausted. */
  public static Profile small() {
    return everything().withWidths(1, 2, 3, 4).withMaxLanes(0);
  }

  /**
   * Returns {@link #everything()} with floats as well: most values are of these formats, or of any
   * of LLVM's if none is given. It has the float opcodes but for the math library's, and the
   * fast-math flags. Its attributes include {@code nofpclass} and denormal modes. Phi cycles,
   * counting loops and an {@link Enumeration} stay loops and functions over integers.
   */
  public static Profile floats(Type.Floating... formats) {
    return everything()
        .with(
            copy -> {
              copy.formats = formats.length == 0 ? Type.Floating.ALL : List.of(formats);
              copy.opcodes = Stream.concat(copy.opcodes.stream(), FLOAT_OPCODES.stream()).toList();
              copy.flags = EnumSet.allOf(Flag.class);
            });
  }

  /**
   * Returns {@link #everything()} that a language has. For Java and WebAssembly that is arithmetic,
   * shifts, logic, comparisons, casts, selects, switches and counts of bits on scalars of i32 and
   * i64, with i1 only for conditions, and with no flag, attribute, call, undef or poison.
   */
  public static Profile of(Semantics semantics) {
    if (semantics == Semantics.LLVM) {
      return everything();
    }
    Set<Opcode> opcodes = EnumSet.range(Opcode.ADD, Opcode.SEXT);
    opcodes.addAll(List.of(Opcode.SELECT, Opcode.SWITCH, Opcode.CTPOP, Opcode.CTLZ, Opcode.CTTZ));
    return everything()
        .withOpcodes(opcodes)
        .withFlags()
        .withMaxLanes(0)
        .withUndef(false)
        .withPoison(false)
        .withAttributes(false)
        .with(
            copy -> {
              copy.widths = semantics.widths();
              copy.bitArithmetic = false;
            });
  }

  /**
   * Returns {@link #everything()} with memory as well: pointer parameters that may alias, globals,
   * allocas, loads and stores of mixed sizes, {@code memcpy} and its kin, and calls that see
   * pointers. Widths go up to i64, and there are 5 parameters at most. Its attributes include those
   * of pointers. Phi cycles, counting loops and an {@link Enumeration} stay as they are.
   *
   * @param dataLayouts of which each function has one, such as {@code E-p:16:16}. If none is given,
   *     both byte orders occur, and pointers of 8 to 64 bits.
   * @throws IllegalArgumentException unless a layout's pointers are of 8, 16, 32 or 64 bits
   */
  public static Profile memory(String... dataLayouts) {
    for (String layout : dataLayouts) {
      int bits = DataLayout.parse(layout).pointerBits(0);
      require(List.of(8, 16, 32, 64).contains(bits), "pointers of 8, 16, 32 or 64 bits");
    }
    Set<Opcode> opcodes = EnumSet.copyOf(everything().opcodes);
    opcodes.addAll(List.of(Opcode.ALLOCA, Opcode.LOAD, Opcode.STORE, Opcode.GEP));
    opcodes.addAll(List.of(Opcode.PTRTOINT, Opcode.INTTOPTR, Opcode.PTRMASK));
    return everything()
        .withOpcodes(opcodes)
        .withFlags(EnumSet.range(Flag.NUW, Flag.NUSW).toArray(Flag[]::new))
        .withWidths(1, 4, 8, 12, 16, 24, 32, 64)
        .withMaxParameters(5)
        .with(copy -> copy.dataLayouts = dataLayouts.length == 0 ? LAYOUTS : List.of(dataLayouts));
  }

  /** Memory has a profile of its own, and each generator decides its own control flow. */
  private static boolean isOptional(Opcode opcode) {
    return switch (opcode) {
      case PHI, BR, RET, LOAD, STORE, OPAQUE -> false;
      case ALLOCA, GEP, PTRTOINT, PTRTOADDR, INTTOPTR, PTRMASK -> false;
      case CLMUL -> false; // No LLVM before 22 reads it.
      default -> !opcode.shape().isFloatingPoint();
    };
  }

  private Profile with(Consumer<Profile> change) {
    Profile copy = new Profile();
    copy.widths = widths;
    copy.opcodes = opcodes;
    copy.flags = flags;
    copy.formats = formats;
    copy.dataLayouts = dataLayouts;
    copy.minSize = minSize;
    copy.maxSize = maxSize;
    copy.maxParameters = maxParameters;
    copy.maxLanes = maxLanes;
    copy.undef = undef;
    copy.poison = poison;
    copy.attributes = attributes;
    copy.bitArithmetic = bitArithmetic;
    change.accept(copy);
    return copy;
  }

  /** Uses only these widths, one or more from 1 to 65,536, and i1 for conditions. */
  public Profile withWidths(int... values) {
    require(values.length > 0, "a width");
    Arrays.stream(values).forEach(Values::requireWidth);
    return with(copy -> copy.widths = Arrays.stream(values).distinct().boxed().toList());
  }

  /**
   * Uses only these opcodes, one or more. Functions with control flow have {@code phi}, {@code br}
   * and {@code ret} anyway, and loops have the {@code add} and {@code icmp} that count their
   * iterations. {@code load} is not in any profile unless it is named here, and then only phi
   * cycles have it.
   */
  public Profile withOpcodes(Collection<Opcode> values) {
    require(!values.isEmpty(), "an opcode");
    return with(copy -> copy.opcodes = List.copyOf(EnumSet.copyOf(values)));
  }

  /** Uses only these opcodes, as {@link #withOpcodes(Collection)} does. */
  public Profile withOpcodes(Opcode... values) {
    return withOpcodes(List.of(values));
  }

  /** Leaves out these opcodes. At least one other must remain. */
  public Profile without(Opcode... values) {
    return withOpcodes(opcodes.stream().filter(o -> !List.of(values).contains(o)).toList());
  }

  /** Leaves out calls to declared functions, and traps. */
  public Profile withoutCalls() {
    return without(Opcode.CALL, Opcode.TRAP);
  }

  /** Uses only these flags, which may be none. */
  public Profile withFlags(Flag... values) {
    return with(copy -> copy.flags = Set.copyOf(List.of(values)));
  }

  /**
   * Aims at {@code min} to {@code max} operations, at least 1. Control flow, idioms and the odd
   * cast come on top.
   */
  public Profile withSize(int min, int max) {
    require(min >= 1 && max >= min, "sizes with 1 <= min <= max, not " + min + " and " + max);
    return with(
        copy -> {
          copy.minSize = min;
          copy.maxSize = max;
        });
  }

  /** Gives a function at most this many parameters, 0 or more. */
  public Profile withMaxParameters(int count) {
    require(count >= 0, "0 or more parameters, not " + count);
    return with(copy -> copy.maxParameters = count);
  }

  /** Gives a vector at most this many lanes, up to 4,096; 0 means no vectors. */
  public Profile withMaxLanes(int count) {
    require(count >= 0 && count <= MOST_LANES, "0 to " + MOST_LANES + " lanes, not " + count);
    return with(copy -> copy.maxLanes = count);
  }

  /** Says whether {@code undef} may be written, as an operand or a lane of one. */
  public Profile withUndef(boolean allowed) {
    return with(copy -> copy.undef = allowed);
  }

  /** Says whether {@code poison} may be written, as an operand, a lane, or in a shuffle's mask. */
  public Profile withPoison(boolean allowed) {
    return with(copy -> copy.poison = allowed);
  }

  /**
   * Says whether parameters may be {@code noundef}, and they and intrinsics have a range; and
   * whether floats have {@code nofpclass} and a denormal mode.
   */
  public Profile withAttributes(boolean allowed) {
    return with(copy -> copy.attributes = allowed);
  }

  /** Returns the opcodes that may be used. */
  public List<Opcode> opcodes() {
    return opcodes;
  }

  List<Integer> widths() {
    return widths;
  }

  boolean has(Opcode opcode) {
    return opcodes.contains(opcode);
  }

  List<Flag> flags(Opcode opcode) {
    return opcode.legalFlags().stream().filter(flags::contains).toList();
  }

  List<Flag> fastMathFlags() {
    return Stream.of(Flag.values()).filter(Flag::isFastMath).filter(flags::contains).toList();
  }

  boolean hasFloats() {
    return !formats.isEmpty();
  }

  List<Type.Floating> formats() {
    return formats;
  }

  Profile withoutMemory() {
    return with(copy -> copy.dataLayouts = List.of());
  }

  /** Returns none unless the profile has memory. */
  List<String> dataLayouts() {
    return dataLayouts;
  }

  int minSize() {
    return minSize;
  }

  int maxSize() {
    return maxSize;
  }

  int maxParameters() {
    return maxParameters;
  }

  int maxLanes() {
    return maxLanes;
  }

  /** Returns whether an i1 may be a number, and not only a condition. */
  boolean bitArithmetic() {
    return bitArithmetic;
  }

  boolean attributes() {
    return attributes;
  }

  /** Returns which of poison and undef may be written. */
  List<Lane> undefinedLanes() {
    return Stream.of(Lane.POISON, Lane.UNDEF)
        .filter(lane -> lane.equals(Lane.POISON) ? poison : undef)
        .toList();
  }

  private static void require(boolean holds, String what) {
    if (!holds) {
      throw new IllegalArgumentException("a profile needs " + what);
    }
  }
}
