package dev.soundcheck.runner.internal.check;

import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.Result;
import java.util.Set;
import java.util.regex.Pattern;

/** The verdict on a function that a pass has deleted. */
public final class DeletedFunction {
  /** A module that needs a function of such a linkage has a definition of its own. */
  private static final Set<String> DISCARDABLE =
      Set.of("private", "internal", "linkonce", "linkonce_odr", "available_externally");

  private static final Pattern VARIABLE =
      Pattern.compile("(?m)^[ \\t]*(@\\S+) *= *(\\w+)(.*(?:\\n[ \\t].*)*+)");

  private DeletedFunction() {}

  /** Returns whether a global of this linkage may go once its module no longer refers to it. */
  public static boolean isDiscardable(String linkage) {
    return DISCARDABLE.contains(linkage);
  }

  /** Judges the loss of a definition. {@code after} must be valid for LLVM, as {@code opt}'s is. */
  public static Result verdict(IrModule before, IrModule.Definition source, IrModule after) {
    String linkage = source.linkage();
    if (!DISCARDABLE.contains(linkage)) {
      return Result.unknown(
          "the function was deleted though it is " + linkage + ", and other modules may call it");
    }
    if (after.declaration(source.name()).isPresent() && !linkage.equals("available_externally")) {
      return Result.unknown(
          "the function lost its body though it is " + linkage + ", and may still be called");
    }
    if (wasInLastingVariable(source.name(), before, after)) {
      return Result.unknown(
          "the function was deleted though a variable led to it, which cannot be judged one function at a time");
    }
    return Result.proved("linkage")
        .withNote("deleted: it is " + linkage + ", and no call needs this definition");
  }

  /**
   * Returns whether a variable that remains, or that others may use, held the function's address.
   */
  private static boolean wasInLastingVariable(String name, IrModule before, IrModule after) {
    Pattern mention =
        Pattern.compile(
            "@\"?" + Pattern.quote(Names.quoted(name).replace("\"", "")) + "(?![-\\w.$])");
    return VARIABLE
        .matcher(before.source().text())
        .results()
        .filter(variable -> mention.matcher(variable.group(3)).find())
        .anyMatch(
            variable ->
                !isDiscardable(variable.group(2))
                    || after.source().text().contains(variable.group(1) + " = "));
  }
}
