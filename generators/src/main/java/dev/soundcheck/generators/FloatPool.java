package dev.soundcheck.generators;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.DenormalMode;
import dev.soundcheck.ir.internal.EdgeValues;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.softfloat.internal.FloatClass;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;

/** The formats, float constants, fast-math flags and float attributes for one function. */
final class FloatPool {
  private static final List<String> CLASS_WORDS =
      List.of(
          "nan", "nan", "inf", "inf", "zero", "sub", "norm", "snan", "qnan", "ninf", "pinf",
          "nzero", "pzero", "nsub", "psub", "nnorm", "pnorm");

  private static final int NEGATIVE =
      FloatClass.NINF.mask()
          | FloatClass.NNORM.mask()
          | FloatClass.NSUB.mask()
          | FloatClass.NZERO.mask();

  private final Dice dice;
  private final Profile profile;
  private final List<Type.Floating> formats = new ArrayList<>();
  private final List<SoftFloat> numbers = new ArrayList<>();
  private final int flagChance;
  private final boolean rewriteFlags;

  FloatPool(Dice dice, Profile profile) {
    this.dice = dice;
    this.profile = profile;
    boolean floats = profile.hasFloats();
    if (floats) {
      formats.add(dice.pick(profile.formats()));
    }
    flagChance = floats ? dice.pick(List.of(0, 15, 35, 35, 70)) : 0;
    rewriteFlags = floats && dice.percent(12);
  }

  /** Returns the format in which most of the function computes. */
  Type.Floating format() {
    return formats.get(0);
  }

  /** Returns a format of the profile whose width in bits is {@code wanted}, if there is one. */
  Optional<Type.Floating> format(IntPredicate wanted) {
    for (List<Type.Floating> source : List.of(formats, profile.formats())) {
      List<Type.Floating> fitting = source.stream().filter(f -> wanted.test(bits(f))).toList();
      if (!fitting.isEmpty()) {
        Type.Floating format = dice.pick(fitting);
        formats.add(format);
        return Optional.of(format);
      }
    }
    return Optional.empty();
  }

  /** Returns the width of each lane of a float or a vector. */
  static int bits(Type type) {
    return type.laneWidths().get(0);
  }

  /**
   * Returns the bits of an edge value. Folds need related constants, so some are an earlier
   * constant, its negation or its neighbour.
   */
  BigInteger number(Type.Floating format) {
    SoftFloat.Encoding encoding = Floats.encoding(format);
    SoftFloat number = Floats.value(format, EdgeValues.PLAIN.next(dice.random(), format));
    if (!numbers.isEmpty() && dice.percent(30)) {
      SoftFloat earlier = dice.pick(numbers).convert(encoding);
      number =
          switch (dice.between(0, 3)) {
            case 0 -> earlier.negate();
            case 1 -> encoding.of(earlier.bits().flipBit(0));
            default -> earlier;
          };
    }
    numbers.add(number);
    return number.bits();
  }

  /**
   * Returns fast-math flags. Few functions get those that license rewrites, since a rewrite can
   * change any value and so hide a wrong one.
   */
  Set<Flag> flags() {
    Set<Flag> flags = EnumSet.noneOf(Flag.class);
    for (Flag flag : profile.fastMathFlags()) {
      boolean promise = flag == Flag.NNAN || flag == Flag.NINF || flag == Flag.NSZ;
      if (promise ? dice.percent(flagChance) : rewriteFlags && dice.percent(60)) {
        flags.add(flag);
      }
    }
    return flags;
  }

  /** Returns a mask of some classes but not all, mostly one that a programmer would test for. */
  int classes() {
    int mask = dice.percent(25) ? NEGATIVE : 0;
    for (int words = dice.between(1, 3); words > 0; words--) {
      mask ^= FloatClass.maskOf(dice.pick(CLASS_WORDS));
    }
    if (mask == 0 || mask == FloatClass.ALL || dice.percent(10)) {
      return dice.between(1, FloatClass.ALL - 1);
    }
    return dice.percent(25) ? FloatClass.ALL & ~mask : mask;
  }

  /** Returns {@code nofpclass}, at times with {@code noundef}. */
  ValueAttributes nofpclass() {
    return new ValueAttributes(dice.percent(20), List.of(), false, List.of(), classes());
  }

  /** Returns a function's attributes that set a denormal mode. */
  FunctionAttributes denormalMode() {
    List<DenormalMode.Kind> kinds = List.of(DenormalMode.Kind.values());
    DenormalMode.Kind output = dice.pick(kinds);
    DenormalMode mode = new DenormalMode(output, dice.percent(60) ? output : dice.pick(kinds));
    boolean floatOnly = formats.contains(Type.Floating.FLOAT) && dice.percent(25);
    String name = floatOnly ? DenormalMode.FLOAT_ATTRIBUTE : DenormalMode.ATTRIBUTE;
    return new FunctionAttributes(Set.of(), List.of(), Map.of(name, mode.toString()));
  }
}
