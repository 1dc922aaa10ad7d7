package dev.soundcheck.llvm;

import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.llvm.Lexer.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** What a function may do to memory, from {@code memory(...)} or the keywords that it replaced. */
final class MemoryEffects {
  private static final List<String> PLACES =
      List.of("", "argmem", "inaccessiblemem", "errnomem", "target_mem0", "target_mem1");

  /** Bit 0 of an index allows reading, and bit 1 writing. */
  private static final List<String> ACCESSES = List.of("none", "read", "write", "readwrite");

  private final int[] allowed = {3, 3, 3, 3, 3, 3};

  /** Consumes an attribute about memory, if one is here. */
  boolean read(Lexer lexer) {
    switch (lexer.word()) {
      case "readnone" -> restrict(0, 0, 0, 0, 0, 0);
      case "readonly" -> restrict(1, 1, 1, 1, 1, 1);
      case "writeonly" -> restrict(2, 2, 2, 2, 2, 2);
      case "argmemonly" -> restrict(0, 3, 0, 0, 0, 0);
      case "inaccessiblememonly" -> restrict(0, 0, 3, 0, 0, 0);
      case "inaccessiblemem_or_argmemonly" -> restrict(0, 3, 3, 0, 0, 0);
      case "memory" -> {
        lexer.next();
        readList(lexer);
        return true;
      }
      default -> {
        return false;
      }
    }
    lexer.next();
    return true;
  }

  void restrict(MemoryEffects other) {
    restrict(other.allowed);
  }

  /** Adds the effects in one spelling, so that old and new text compare equal. */
  void addTo(Set<FunctionAttribute> modelled, Set<String> promises) {
    int any = Arrays.stream(allowed).reduce(0, (a, b) -> a | b);
    if (any < 2) {
      modelled.add(any == 0 ? FunctionAttribute.READNONE : FunctionAttribute.READONLY);
    }
    List<String> parts = new ArrayList<>();
    for (int i = 1; i < allowed.length; i++) {
      if (allowed[i] != allowed[0]) {
        parts.add(PLACES.get(i) + ": " + ACCESSES.get(allowed[i]));
      }
    }
    if (!parts.isEmpty() || any == 2) {
      if (allowed[0] != 0) {
        parts.add(0, ACCESSES.get(allowed[0]));
      }
      promises.add("memory(" + String.join(", ", parts) + ")");
    }
  }

  private void readList(Lexer lexer) {
    int[] listed = new int[allowed.length];
    lexer.expect('(');
    do {
      int place = PLACES.indexOf(lexer.is(Kind.LABEL) ? lexer.name() : lexer.word());
      if (place > 0) {
        lexer.next();
        lexer.accept(':');
      }
      int access = ACCESSES.indexOf(lexer.word());
      if (access < 0) {
        throw lexer.expected("a kind of memory, or none, read, write or readwrite");
      }
      lexer.next();
      Arrays.fill(listed, Math.max(place, 0), place > 0 ? place + 1 : listed.length, access);
    } while (lexer.accept(','));
    lexer.expect(')');
    restrict(listed);
  }

  private void restrict(int... limits) {
    Arrays.setAll(allowed, i -> allowed[i] & limits[i]);
  }
}
