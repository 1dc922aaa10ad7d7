package dev.soundcheck.llvm;

import dev.soundcheck.ir.internal.Linkages;
import java.util.HashSet;
import java.util.Set;

/** Reads a function's linkage, with the words on preemption, visibility and DLLs after it. */
final class Linkage {
  static final String EXTERNAL = "external";

  private static final Set<String> KINDS =
      Keywords.words(
          "private internal available_externally linkonce weak common appending extern_weak"
              + " linkonce_odr weak_odr external");

  private Linkage() {}

  /** Returns the linkage of an alias or a definition, and checks nothing. */
  static String at(Lexer lexer) {
    return KINDS.contains(lexer.word()) ? lexer.word() : EXTERNAL;
  }

  /** Consumes the words, and returns the linkage. */
  static String read(Lexer lexer, boolean defined) {
    int start = lexer.start();
    String linkage = at(lexer);
    lexer.accept(linkage);
    Set<String> words = new HashSet<>();
    while (Keywords.isLinkage(lexer.word()) && !KINDS.contains(lexer.word())) {
      words.add(lexer.word());
      lexer.next();
    }
    boolean weakDeclaration = linkage.equals("extern_weak");
    if (defined
        ? weakDeclaration || linkage.equals("common") || linkage.equals("appending")
        : !weakDeclaration && !linkage.equals(EXTERNAL)) {
      String what = defined ? "a function's definition" : "a declaration";
      throw lexer.errorSince(start, what + " cannot have " + linkage + " linkage");
    }
    boolean restricted = words.contains("hidden") || words.contains("protected");
    boolean imported = words.contains("dllimport");
    boolean exported = words.contains("dllexport");
    if ((Linkages.isLocal(linkage) && (restricted || imported || exported))
        || (exported && words.contains("hidden"))
        || (imported && (restricted || words.contains("dso_local")))
        || (imported && defined && !linkage.equals("available_externally"))) {
      throw lexer.errorSince(start, "this function cannot be " + lexer.since(start));
    }
    return linkage;
  }
}
