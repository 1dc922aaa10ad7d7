package dev.soundcheck.llvm;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reduces an intrinsic's name to today's stem, as LLVM's AutoUpgrade does for old names. */
final class IntrinsicNames {
  private record Upgrade(Pattern old, String current) {}

  private static final Pattern TYPE_SUFFIX = Pattern.compile("(v\\d+)?((i|b?f)\\d+|p\\d\\w*)");

  private IntrinsicNames() {}

  /** Returns the name without its type suffixes, such as {@code llvm.smax}. */
  static String stem(String name) {
    String stem = name;
    for (int suffixes = 0; suffixes < 2; suffixes++) {
      int dot = stem.lastIndexOf('.');
      if (TYPE_SUFFIX.matcher(stem.substring(dot + 1)).matches()) {
        stem = stem.substring(0, dot);
      }
    }
    return stem;
  }

  /** Returns the stem that replaced {@code stem} with no change of operands, or else itself. */
  static String upgraded(String stem) {
    for (Upgrade upgrade : Upgrades.ALL) {
      Matcher matcher = upgrade.old().matcher(stem);
      if (matcher.matches()) {
        return matcher.replaceFirst(upgrade.current());
      }
    }
    return stem;
  }

  /** A holder, so that the patterns are compiled only for a name that is not today's. */
  private static final class Upgrades {
    private static final String X86 = "x86\\.(?:sse2|sse41|avx2)\\.";

    static final List<Upgrade> ALL =
        List.of(
            upgrade("experimental\\.vector\\.reduce\\.v2\\.(fadd|fmul)", "vector.reduce.$1"),
            upgrade("experimental\\.(vector\\.reduce\\.(?!fadd|fmul)\\w+)", "$1"),
            upgrade("(?:arm|aarch64)\\.rbit|aarch64\\.neon\\.rbit", "bitreverse"),
            upgrade("nvvm\\.brev(?:32|64)", "bitreverse"),
            upgrade("arm\\.neon\\.vcnt|nvvm\\.popc\\.i", "ctpop"),
            upgrade("arm\\.neon\\.vq(add|sub)([su])", "$2$1.sat"),
            upgrade(X86 + "p(min|max)([su])\\.?[bwd]", "$2$1"),
            upgrade(X86 + "p(add|sub)s\\.[bw]", "s$1.sat"),
            upgrade(X86 + "p(add|sub)us\\.[bw]", "u$1.sat"));

    private static Upgrade upgrade(String old, String current) {
      return new Upgrade(Pattern.compile("llvm\\.(?:" + old + ")"), "llvm." + current);
    }
  }
}
