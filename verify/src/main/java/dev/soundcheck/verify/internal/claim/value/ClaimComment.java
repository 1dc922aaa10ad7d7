package dev.soundcheck.verify.internal.claim.value;

import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.text.InputException;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.claim.value.syntax.StatementReader;
import dev.soundcheck.verify.internal.claim.value.syntax.SyntaxError;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A comment of the form {@code ; claim: ...} inside a function.
 *
 * @param line the comment's line, from 1
 * @param statement what it says, unless it is faulty
 * @param error what is wrong with it, if it is
 */
public record ClaimComment(
    int line, Optional<Statement> statement, Optional<InputException> error) {
  private static final Pattern MARK = Pattern.compile(";*\\s*claim\\s*:");

  /** Returns whether a definition, valid or not, has any claim. */
  public static boolean areIn(IrModule.Definition definition) {
    return definition.comments().stream()
        .anyMatch(comment -> MARK.matcher(comment.text()).lookingAt());
  }

  /**
   * Reads the claims of one of a module's definitions. A faulty one does not affect the others.
   *
   * @throws InputException if the definition is not valid
   */
  public static List<ClaimComment> read(IrModule module, IrModule.Definition definition) {
    Scope scope = new Scope(definition.function());
    List<ClaimComment> claims = new ArrayList<>();
    for (IrModule.Comment comment : definition.comments()) {
      Matcher mark = MARK.matcher(comment.text());
      if (!mark.lookingAt()) {
        continue;
      }
      try {
        Statement statement = StatementReader.read(comment.text().substring(mark.end()), scope);
        claims.add(new ClaimComment(comment.line(), Optional.of(statement), Optional.empty()));
      } catch (SyntaxError e) {
        int start = module.source().offset(comment.line(), comment.column()) + mark.end();
        InputException error = module.source().error(start + e.offset(), e.length(), e.reason());
        claims.add(new ClaimComment(comment.line(), Optional.empty(), Optional.of(error)));
      }
    }
    return claims;
  }
}
