package dev.soundcheck.verify.internal.claim.value;

import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.claim.value.syntax.StatementReader;
import dev.soundcheck.verify.internal.claim.value.syntax.SyntaxError;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * A comment of the form {@code ; claim: ...} inside a function.
 *
 * @param line the comment's line, from 1
 * @param statement what the claim says, unless the comment is faulty
 * @param error what is wrong with a faulty comment
 */
public record ClaimComment(
    int line, Optional<Statement> statement, Optional<InputException> error) {
  /** Returns whether a definition, valid or not, has any claim. */
  public static boolean areIn(IrModule.Definition definition) {
    return definition.comments().stream()
        .anyMatch(comment -> !ClaimMarker.inComment(comment.text()).isEmpty());
  }

  /** Returns false only if a module has no claim. This is quicker than listing its comments. */
  public static boolean mayBeIn(IrModule module) {
    return !ClaimMarker.inModule(module.source().text()).isEmpty();
  }

  /**
   * Reads the claims of one of a module's definitions. A faulty claim does not affect the others.
   *
   * @throws InputException if the definition is not valid
   */
  public static List<ClaimComment> read(IrModule module, IrModule.Definition definition) {
    Scope scope = new Scope(definition.function());
    List<ClaimComment> claims = new ArrayList<>();
    for (IrModule.Comment comment : definition.comments()) {
      for (ClaimMarker marker : ClaimMarker.inComment(comment.text())) {
        try {
          Statement statement = StatementReader.read(comment.text().substring(marker.end()), scope);
          claims.add(new ClaimComment(comment.line(), Optional.of(statement), Optional.empty()));
        } catch (SyntaxError e) {
          int start = module.source().offset(comment.line(), comment.column()) + marker.end();
          InputException error = module.source().error(start + e.offset(), e.length(), e.reason());
          claims.add(new ClaimComment(comment.line(), Optional.empty(), Optional.of(error)));
        }
      }
    }
    return claims;
  }

  /**
   * Returns an error for each claim that {@link #read} never sees: a claim outside every function,
   * or in a block comment. Passing over such a claim would look like proving it.
   */
  public static List<InputException> misplaced(IrModule module) {
    SourceText source = module.source();
    BitSet inFunctions = new BitSet();
    for (IrModule.Definition definition : module.definitions()) {
      definition.comments().forEach(comment -> inFunctions.set(comment.line()));
    }
    List<InputException> errors = new ArrayList<>();
    for (ClaimMarker marker : ClaimMarker.inModule(source.text())) {
      if (marker.namesValue() && !inFunctions.get(source.lineOf(marker.start()))) {
        errors.add(
            source.error(
                marker.start(),
                marker.end() - marker.start(),
                source.text().charAt(marker.start()) == ';'
                    ? "this claim is in no function; move it between a function's braces"
                    : "a claim in a block comment is not read; start its line with '; claim:'"));
      }
    }
    return errors;
  }
}
