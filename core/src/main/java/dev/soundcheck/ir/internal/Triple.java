package dev.soundcheck.ir.internal;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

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
    return Optional.ofNullable(text.isEmpty() ? "" : layout())
        .map(layout -> DataLayout.parse((isBigEndian() ? "E" : "e") + layout));
  }

  /**
   * Returns the specifications that bear on the default address space, or null if they are unknown.
   */
  private @Nullable String layout() {
    String architecture = architecture();
    boolean apple = isSystem("darwin|macos|ios|tvos|watchos|xros");
    String wide = "-i64:64-i128:128";
    if (architecture.matches("x86_64h?|amd64")) {
      return (part(3).endsWith("x32") ? "-p:32:32" : "") + X86_SEGMENTS + wide + "-f80:128";
    } else if (architecture.matches("i[3-9]86") && !isSystem("elfiamcu|nacl|cygwin|mingw|uefi")) {
      boolean windows = isSystem("windows|win32");
      boolean msvc = windows && part(3).matches("(msvc.*)?");
      return "-p:32:32"
          + X86_SEGMENTS
          + (windows ? wide + "-a:0:32" : "-i128:128-f64:32:64")
          + (apple || msvc ? "-f80:128" : "-f80:32");
    } else if (architecture.matches("aarch64(_be)?|arm64e?") && !part(3).endsWith("ilp32")) {
      return X86_SEGMENTS
          + (apple || isSystem("windows|win32") ? "" : "-i8:8:32-i16:16:32")
          + wide
          + "-Fn32";
    } else if (architecture.matches("(arm|thumb)(eb)?(v.*)?")
        && !apple
        && part(3).contains("eabi")) {
      return "-p:32:32-Fi8-i64:64-v128:64:128-a:0:32";
    }
    return switch (architecture) {
      case "riscv64", "loongarch64", "sparcv9", "bpf", "bpfel", "bpfeb" -> wide;
      case "riscv32" -> "-p:32:32-i64:64";
      case "powerpc64le", "ppc64le" -> "-Fn32" + wide;
      case "powerpc64", "ppc64" ->
          isSystem("linux") && !part(3).startsWith("musl") ? "-Fi64" + wide : null;
      case "powerpc", "ppc" -> isSystem("linux") ? "-p:32:32-Fn32-i64:64" : null;
      case "s390x", "systemz" -> "-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16";
      case "wasm32", "wasm64" ->
          (architecture.equals("wasm32") ? "-p:32:32" : "")
              + wide
              + (isSystem("emscripten") ? "-f128:64" : "");
      case "mips", "mipsel" -> "-p:32:32-i8:8:32-i16:16:32-i64:64";
      case "mips64", "mips64el" -> part(3).endsWith("n32") ? null : "-i8:8:32-i16:16:32" + wide;
      case "nvptx64" -> wide + "-i256:256";
      case "msp430" -> "-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8";
      default -> null;
    };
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
