package dev.soundcheck.counterexamples.internal.export;

import java.util.Locale;

/** The tools that can be written for. */
public enum Format {
  /** Tests for LLVM's test suite. */
  LIT(".ll"),
  /** A {@code @src} and {@code @tgt} pair, for {@code alive-tv} or {@code prove}. */
  ALIVE2(".ll"),
  /** A JUnit 5 test. */
  JUNIT(".java"),
  /** A query that is satisfiable exactly when the fold is wrong. */
  SMT2(".smt2"),
  /** The text for a pull request. */
  MARKDOWN(".md");

  private final String extension;

  Format(String extension) {
    this.extension = extension;
  }

  /** Returns the name of the file for a document about {@code id} alone. */
  public String fileName(String id) {
    return (this == JUNIT ? JUnitText.className(id) : id) + extension;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
