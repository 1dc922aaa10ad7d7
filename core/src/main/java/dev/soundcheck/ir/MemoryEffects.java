package dev.soundcheck.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a function may do to each kind of memory, as LLVM's {@code memory(...)} attribute says. The
 * values form a lattice from {@link #NONE} to {@link #UNKNOWN}.
 */
@SuppressWarnings("EnumOrdinal") // Ordinals only place bits within this class.
public final class MemoryEffects {
  /** A kind of memory. */
  public enum Location {
    /** All that has no name of its own, such as globals. */
    OTHER,
    /** What pointer arguments point into. */
    ARGMEM,
    /** What the module cannot reach, which includes the outside world. */
    INACCESSIBLEMEM,
    /** C's {@code errno}. */
    ERRNOMEM,
    /** State of the target machine. */
    TARGET_MEM0,
    /** More state of the target machine. */
    TARGET_MEM1
  }

  /** What may be done to a location. */
  public enum Access {
    /** Nothing. */
    NONE,
    /** It may be read. */
    READ,
    /** It may be written. */
    WRITE,
    /** Both. */
    READWRITE
  }

  private static final int READ_BITS = 0b01_01_01_01_01_01;
  private static final String PREFIX = "memory(";

  /** {@code memory(none)}. */
  public static final MemoryEffects NONE = of(Access.NONE);

  /** {@code memory(readwrite)}, which holds where there is no attribute. */
  public static final MemoryEffects UNKNOWN = of(Access.READWRITE);

  /** Two bits for each location, which hold the ordinal of its access. */
  private final int bits;

  private MemoryEffects(int bits) {
    this.bits = bits;
  }

  /** Returns the effects that allow {@code access} to every location. */
  public static MemoryEffects of(Access access) {
    return new MemoryEffects(READ_BITS * access.ordinal());
  }

  /** Returns these effects with another access to one location. */
  public MemoryEffects with(Location location, Access access) {
    int shift = 2 * location.ordinal();
    return new MemoryEffects((bits & ~(3 << shift)) | (access.ordinal() << shift));
  }

  /** Returns what may be done to {@code location}. */
  public Access access(Location location) {
    return Access.values()[(bits >> (2 * location.ordinal())) & 3];
  }

  /** Returns what both allow. */
  public MemoryEffects intersect(MemoryEffects other) {
    return new MemoryEffects(bits & other.bits);
  }

  /** Returns whether these effects allow all that {@code other} allows. */
  public boolean contains(MemoryEffects other) {
    return (other.bits & ~bits) == 0;
  }

  /** Returns whether some location may be read. */
  public boolean mayRead() {
    return (bits & READ_BITS) != 0;
  }

  /** Returns whether some location may be written. */
  public boolean mayWrite() {
    return (bits & ~READ_BITS) != 0;
  }

  /** Returns the effects if {@code promise} is what {@link #toString} gives for some. */
  static Optional<MemoryEffects> spelledBy(String promise) {
    if (!promise.startsWith(PREFIX)) {
      return Optional.empty();
    }
    MemoryEffects effects = NONE;
    String list = promise.substring(PREFIX.length(), promise.length() - 1);
    for (String part : list.toUpperCase(Locale.ROOT).split(",", -1)) {
      int colon = part.indexOf(':');
      Access access = Access.valueOf(part.substring(colon + 1).strip());
      effects =
          colon < 0
              ? of(access)
              : effects.with(Location.valueOf(part.substring(0, colon).strip()), access);
    }
    return Optional.of(effects);
  }

  /** Returns the attribute as LLVM prints it. */
  @Override
  public String toString() {
    Access rest = access(Location.OTHER);
    List<String> parts = new ArrayList<>();
    if (rest != Access.NONE || bits == 0) {
      parts.add(rest.name());
    }
    for (Location location : Location.values()) {
      if (access(location) != rest) {
        parts.add(location + ": " + access(location));
      }
    }
    return PREFIX + String.join(", ", parts).toLowerCase(Locale.ROOT) + ")";
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MemoryEffects that && bits == that.bits;
  }

  @Override
  public int hashCode() {
    return bits;
  }
}
