package dev.soundcheck.runner.internal.audit;

import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.util.Optional;

/**
 * One thing that ScalarEvolution said.
 *
 * @param subject the name of the value or header, or empty if that could not be read
 * @param text the claim, or LLVM's own words after the subject if they could not be read
 * @param problem why there is no statement, or else empty
 */
public record ScevStatement(
    String subject, String text, Optional<Statement> statement, String problem) {
  /** The most characters of a line that are repeated in a result. */
  private static final int LONGEST = 300;

  static ScevStatement of(Statement statement) {
    return new ScevStatement(statement.subject(), statement.toString(), Optional.of(statement), "");
  }

  static ScevStatement unread(String subject, String words, String problem) {
    String text = words.strip().replaceAll("\\s+", " ");
    text = text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text;
    return new ScevStatement(
        subject,
        (subject.isEmpty() ? "" : Names.local(subject) + " ") + text,
        Optional.empty(),
        problem);
  }
}
