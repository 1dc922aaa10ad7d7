package dev.soundcheck.counterexamples.internal.export;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleExplanation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The text for a pull request: what the fold is, what was proved of it, and the proof. */
final class MarkdownText {
  private static final Pattern BACKTICKS = Pattern.compile("`+");

  private MarkdownText() {}

  /**
   * @param proof the rule at {@link RuleStatus#typing()}, as pairs of functions
   */
  static String rule(RuleStatus status, String proof, Options options) {
    String rule = status.rule().toString();
    String at = status.typing().free().isEmpty() ? "" : " at " + code(status.typing().toString());
    return heading(status.rule().name())
        + block("", rule.substring(rule.indexOf('\n') + 1))
        + finding(status, options)
        + "\n\n"
        + (status.witness().isPresent()
            ? "The failure"
            : status.proved() ? "The proof" : "The claim")
        + at
        + ", for "
        + code(aliveTv(options))
        + ":\n\n"
        + block("llvm", proof);
  }

  static String pair(String name, String functions, Result result, Options options) {
    String finding =
        switch (result.verdict()) {
          case PROVED ->
              "Proved by soundcheck at the types written"
                  + conditions(options, result.licensedBy())
                  + (result.isVacuous() ? " The source is always undefined." : "");
          case REFUTED -> "**Wrong:** " + code(result.reason()) + ".";
          default -> "**Not proved:** " + code(result.reason()) + ".";
        };
    return heading(name)
        + finding
        + "\n\nThe fold, for "
        + code(aliveTv(options))
        + ":\n\n"
        + block("llvm", functions);
  }

  private static String finding(RuleStatus status, Options options) {
    if (status.proof() instanceof Proof.Proved proved) {
      return "Proved by soundcheck at "
          + proved.coverage().describe()
          + conditions(options, proved.licensedBy())
          + status.warnings().stream()
              .map(warning -> "\n\n" + code(warning))
              .collect(Collectors.joining());
    }
    if (status.witness().isPresent()) {
      return "**Wrong** at "
          + code(status.typing().toString())
          + ":\n\n"
          + block(
                  "",
                  String.join("\n", RuleExplanation.lines(status.rule(), status.witness().get())))
              .stripTrailing();
    }
    return "**Not proved:** "
        + code(((Proof.Open) Objects.requireNonNull(status.proof())).describe())
        + ".";
  }

  private static String conditions(Options options, Set<Flag> licensedBy) {
    List<String> allowed = new ArrayList<>();
    List<String> excluded = new ArrayList<>();
    (options.undefInputs() ? allowed : excluded).add("undef");
    (options.poisonInputs() ? allowed : excluded).add("poison");
    return (allowed.isEmpty() ? "" : ", with " + String.join(" and ", allowed) + " inputs")
        + (excluded.isEmpty() ? "" : ", where no input is " + String.join(" or ", excluded))
        + (licensedBy.isEmpty()
            ? ""
            : ", as licensed by "
                + licensedBy.stream().map(Flag::keyword).collect(Collectors.joining(", ")))
        + ".";
  }

  private static String aliveTv(Options options) {
    return "alive-tv"
        + (options.undefInputs() ? "" : " --disable-undef-input")
        + (options.poisonInputs() ? "" : " --disable-poison-input");
  }

  private static String heading(String name) {
    return "### " + code(name) + "\n\n";
  }

  /** In a code span nothing is markup, nor a mention of a user or an issue. */
  private static String code(String text) {
    String ticks = ticks(text, 1);
    String gap = ticks.length() > 1 ? " " : "";
    return ticks + gap + text.replaceAll("\\p{Cntrl}", " ") + gap + ticks;
  }

  private static String block(String language, String text) {
    String fence = ticks(text, 3);
    return fence + language + "\n" + text.stripTrailing() + "\n" + fence + "\n\n";
  }

  /** Returns more backticks than any run in {@code text} has. */
  private static String ticks(String text, int least) {
    return "`"
        .repeat(
            BACKTICKS
                .matcher(text)
                .results()
                .mapToInt(run -> run.group().length() + 1)
                .reduce(least, Math::max));
  }
}
