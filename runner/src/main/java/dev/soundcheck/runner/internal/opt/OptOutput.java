package dev.soundcheck.runner.internal.opt;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes results speak of what {@code opt} printed, which is no file that the user can open. */
public final class OptOutput {
  private static final Pattern LINE = Pattern.compile(" \\(line ([0-9]{1,9})\\)$");
  private static final int LONGEST_QUOTE = 200;

  private OptOutput() {}

  /**
   * Returns {@code result}, with the instruction quoted where the reason gives the number of a line
   * of {@code output}. The number of a line of {@code source} stays.
   */
  public static Result quoting(Result result, IrFunction source, SourceText output) {
    String reason = result.reason();
    Matcher line = LINE.matcher(reason);
    if (result.verdict() != Verdict.UNSUPPORTED || !line.find() || isAbout(source, reason)) {
      return result;
    }
    String quote = output.line(Integer.parseInt(line.group(1))).strip();
    Result quoted =
        Result.unsupported(
            reason.substring(0, line.start())
                + ": "
                + (quote.length() > LONGEST_QUOTE
                    ? quote.substring(0, LONGEST_QUOTE) + "..."
                    : quote));
    for (String note : result.notes()) {
      quoted = quoted.withNote(note);
    }
    return quoted;
  }

  private static boolean isAbout(IrFunction source, String reason) {
    return Stream.concat(source.unmodelled().stream(), source.doubts().stream())
        .anyMatch(
            gap -> reason.endsWith(gap.toString()) && !reason.endsWith("in the target, " + gap));
  }
}
