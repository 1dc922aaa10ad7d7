package dev.soundcheck.llvm;

import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.MemoryEffects.Access;
import dev.soundcheck.ir.MemoryEffects.Location;
import dev.soundcheck.llvm.Lexer.Kind;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads {@code memory(...)}, and the keywords that it replaced in LLVM 16. */
final class MemoryParser {
  private MemoryParser() {}

  /** Returns what an old keyword allows, or null if {@code word} is no such keyword. */
  static @Nullable MemoryEffects keyword(String word) {
    return switch (word) {
      case "readnone" -> MemoryEffects.NONE;
      case "readonly" -> MemoryEffects.of(Access.READ);
      case "writeonly" -> MemoryEffects.of(Access.WRITE);
      case "argmemonly" -> only(Location.ARGMEM);
      case "inaccessiblememonly" -> only(Location.INACCESSIBLEMEM);
      case "inaccessiblemem_or_argmemonly" ->
          only(Location.ARGMEM).with(Location.INACCESSIBLEMEM, Access.READWRITE);
      default -> null;
    };
  }

  /** Reads the list in brackets after {@code memory}. */
  static MemoryEffects list(Lexer lexer) {
    MemoryEffects effects = MemoryEffects.NONE;
    boolean located = false;
    lexer.expect('(');
    do {
      Location location =
          named(Location.values(), lexer.is(Kind.LABEL) ? lexer.name() : lexer.word());
      if (location != null && location != Location.OTHER) {
        lexer.next();
        lexer.accept(':');
        effects = effects.with(location, access(lexer));
        located = true;
      } else if (located) {
        throw lexer.expected("a kind of memory, since the default access comes first");
      } else {
        effects = MemoryEffects.of(access(lexer));
      }
    } while (lexer.accept(','));
    lexer.expect(')');
    return effects;
  }

  private static Access access(Lexer lexer) {
    Access access = named(Access.values(), lexer.word());
    if (access == null) {
      throw lexer.expected("a kind of memory, or none, read, write or readwrite");
    }
    lexer.next();
    return access;
  }

  private static MemoryEffects only(Location location) {
    return MemoryEffects.NONE.with(location, Access.READWRITE);
  }

  private static <E extends Enum<E>> @Nullable E named(E[] constants, String word) {
    for (E constant : constants) {
      if (constant.name().toLowerCase(Locale.ROOT).equals(word)) {
        return constant;
      }
    }
    return null;
  }
}
