package dev.soundcheck.counterexamples.internal.export;

import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verdict;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes JUnit 5 tests that use only soundcheck's supported API. */
final class JUnitText {
  private static final Map<String, String> IMPORTS =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("static org.junit.jupiter.api.Assertions.assertEquals", "assertEquals("),
              Map.entry(
                  "static org.junit.jupiter.api.Assertions.assertNotEquals", "assertNotEquals("),
              Map.entry("static org.junit.jupiter.api.Assertions.assertTrue", "assertTrue("),
              Map.entry("dev.soundcheck.counterexamples.Entry", "Entry.read("),
              Map.entry("dev.soundcheck.llvm.IrModule", "IrReader.read("),
              Map.entry("dev.soundcheck.llvm.IrReader", "IrReader.read("),
              Map.entry("dev.soundcheck.text.SourceText", "SourceText.of("),
              Map.entry("dev.soundcheck.verify.Options", "Options.builder("),
              Map.entry("dev.soundcheck.verify.Refinement", "new Refinement("),
              Map.entry("dev.soundcheck.verify.Result", "verifier.check("),
              Map.entry("dev.soundcheck.verify.Verdict", "verifier.check("),
              Map.entry("dev.soundcheck.verify.Verifier", "verifier.check("),
              Map.entry("dev.soundcheck.verify.claim.Claims", "Claims.rule("),
              Map.entry("java.time.Duration", "Duration.of"),
              Map.entry("org.junit.jupiter.api.Test", "@Test")));

  private JUnitText() {}

  static String className(String id) {
    return Character.toUpperCase(id.charAt(0)) + id.substring(1) + "Test";
  }

  /** Returns a class that is not public, so that it compiles in a file of any name. */
  static String testClass(String id, List<String> methods) {
    String members = String.join("\n", methods);
    StringBuilder statics = new StringBuilder();
    StringBuilder types = new StringBuilder();
    IMPORTS.forEach(
        (name, use) -> {
          if (members.contains(use)) {
            (name.startsWith("static ") ? statics : types)
                .append("import ")
                .append(name)
                .append(";\n");
          }
        });
    return statics + "\n" + types + "\nclass " + className(id) + " {\n" + members + "}\n";
  }

  static String rule(String id, Rule rule, Verdict verdict, Options options) {
    return checking(id, rule.toString(), "", "Claims.rule(text)", verdict, options);
  }

  static String pair(String id, String module, Verdict verdict, Options options) {
    return checking(
        id,
        module,
        "    IrModule module = IrReader.read(text);\n",
        "new Refinement(module.function(\"src\").get(), module.function(\"tgt\").get())",
        verdict,
        options);
  }

  static String entry(String id, String text) {
    return method(id + "_isReproduced", text)
        + "    Entry entry = Entry.read(SourceText.of(text, \""
        + id
        + "\"));\n"
        + "    assertTrue(entry.refutation().reproduce().isPresent(), \"the witness does no harm\");\n"
        + "  }\n";
  }

  private static String checking(
      String id, String text, String setUp, String claim, Verdict verdict, Options options) {
    boolean decided = verdict == Verdict.PROVED || verdict == Verdict.REFUTED;
    String outcome =
        verdict == Verdict.PROVED ? "_isProved" : decided ? "_isRefuted" : "_isNotRefuted";
    // The test may run on a slower machine than the one that decided it.
    long millis = Math.max(1, options.timeout().toMillis()) * (decided ? 6 : 1);
    return method(id + outcome, text)
        + setUp
        + "    Options options =\n"
        + "        Options.builder()\n"
        + "            .widths("
        + options.minWidth()
        + ", "
        + options.maxWidth()
        + ")\n"
        + "            .undefInputs("
        + options.undefInputs()
        + ")\n"
        + "            .poisonInputs("
        + options.poisonInputs()
        + ")\n"
        + "            .timeout(Duration.ofMillis("
        + millis
        + "L))\n"
        + "            .build();\n"
        + "    try (Verifier verifier = new Verifier(options)) {\n"
        + "      Result result = verifier.check("
        + claim
        + ");\n"
        + (decided
            ? "      assertEquals(Verdict." + verdict.name()
            : "      assertNotEquals(Verdict.REFUTED")
        + ", result.verdict(), result.toString());\n"
        + "    }\n"
        + "  }\n";
  }

  private static String method(String name, String text) {
    String lines =
        text.lines().map(line -> "            " + literal(line)).collect(Collectors.joining(",\n"));
    return "  @Test\n  void "
        + name
        + "() {\n    String text =\n        String.join(\n            \"\\n\",\n"
        + lines
        + ");\n";
  }

  /**
   * A control character goes in octal, since Java reads a Unicode escape before it reads a string.
   */
  private static String literal(String line) {
    StringBuilder text = new StringBuilder("\"");
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (c == '"' || c == '\\') {
        text.append('\\').append(c);
      } else if (c < ' ' || c > '~') {
        text.append(String.format(Locale.ROOT, c < ' ' ? "\\%03o" : "\\u%04x", (int) c));
      } else {
        text.append(c);
      }
    }
    return text.append('"').toString();
  }
}
