package dev.soundcheck.ir.internal;

import java.util.Optional;

/**
 * A target triple. As in {@code opt}, each part is known by its position.
 *
 * @param text as the module writes it; empty if the module names no target
 */
public record Triple(String text) {
  private static final String BIG_ENDIAN =
      "aarch64_be|(arm|thumb)eb.*|(arm|thumb)v.*eb|xscaleeb|bpfeb|bpf_be|lanai|m68k|s390x|systemz"
          + "|(powerpc|ppc)(32|64|spe)?|ppu|sparc(v9|64)?|riscv(32|64)be"
          + "|mips(eb|64|64eb|n32|allegrex|(isa32|isa64|n32|64)?r6)?";

  private static final String X86_SEGMENTS = "-p270:32:32-p271:32:32-p272:64:64";

  /** Returns whether the target is big-endian where no data layout says otherwise. */
  public boolean isBigEndian() {
    return !text.isEmpty() && architecture().matches(BIG_ENDIAN);
  }

  /** Returns whether C's {@code int} has 16 bits. */
  public boolean hasShortInt() {
    return architecture().equals("avr") || architecture().equals("msp430");
  }

  /**
   * Returns whether LLVM's TargetLibraryInfo knows a {@link dev.soundcheck.ir.LibraryFunction} on
   * this target. Where it does not, a function of that name may do anything.
   */
  public boolean hasLibraryFunction(String name) {
    if (architecture().matches("amdgcn|r600|nvptx(64)?|dxil.*")) {
      return false;
    }
    boolean playStation = isSystem("ps[45]");
    return switch (name) {
      case "fls", "flsl", "flsll" -> isSystem("freebsd");
      case "ffsl", "ffsll" -> isSystem("darwin|macos|ios|tvos|watchos|xros|visionos|freebsd|linux");
      case "ffs" -> !playStation && !(isSystem("windows|win32") && !part(3).startsWith("cygnus"));
      case "isascii", "toascii" -> !playStation;
      default -> true;
    };
  }

  /**
   * Returns whether a math function surely has its C meaning on this target. The functions that C23
   * added are missing from many libraries, and a program may give their names to its own.
   */
  public boolean hasMathFunction(String name) {
    return text.isEmpty()
        || isSystem("linux")
        || !name.matches("(exp10|roundeven|fm(ax|in)imum(_num)?)[fl]?");
  }

  /**
   * Returns the data layout that {@code opt} gives a module of this target that states none. Only
   * the common targets are known.
   */
  public Optional<DataLayout> defaultLayout() {
    String architecture = architecture();
    String layout = null;
    if (text.isEmpty()) {
      layout = "";
    } else if (architecture.matches("x86_64h?|amd64") && !part(3).endsWith("x32")) {
      layout = "e" + X86_SEGMENTS + "-i64:64-i128:128-f80:128";
    } else if (architecture.matches("i[3-9]86") && isSystem("linux|freebsd")) {
      layout = "e-p:32:32" + X86_SEGMENTS + "-i128:128-f64:32:64-f80:32";
    } else if (architecture.matches("aarch64|arm64e?") && !part(3).endsWith("ilp32")) {
      layout = "e" + X86_SEGMENTS + "-i64:64-i128:128";
    } else if (architecture.equals("riscv64")) {
      layout = "e-i64:64-i128:128";
    } else if (architecture.equals("riscv32")) {
      layout = "e-p:32:32-i64:64";
    }
    return Optional.ofNullable(layout).map(DataLayout::parse);
  }

  private String architecture() {
    return part(0);
  }

  /** The name of a system may be followed by its version. */
  private boolean isSystem(String names) {
    return part(2).matches("(" + names + ").*");
  }

  private String part(int index) {
    String[] parts = text.split("-", 4);
    return index < parts.length ? parts[index] : "";
  }
}
