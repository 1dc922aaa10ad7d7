package dev.soundcheck.runner.internal.check;

import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.verify.Result;
import java.util.Set;

/** The verdict on a function that a pass has deleted. */
public final class DeletedFunction {
  /** A module that needs a function of such a linkage has a definition of its own. */
  private static final Set<String> DISCARDABLE =
      Set.of("private", "internal", "linkonce", "linkonce_odr", "available_externally");

  private DeletedFunction() {}

  /** Judges the loss of a definition. {@code after} must be valid for LLVM, as {@code opt}'s is. */
  public static Result verdict(IrModule.Definition source, IrModule after) {
    String linkage = source.linkage();
    if (!DISCARDABLE.contains(linkage)) {
      return Result.unknown(
          "the function was deleted though it is " + linkage + ", and other modules may call it");
    }
    if (after.declaration(source.name()).isPresent() && !linkage.equals("available_externally")) {
      return Result.unknown(
          "the function lost its body though it is " + linkage + ", and may still be called");
    }
    return Result.proved("linkage")
        .withNote("deleted: it is " + linkage + ", and no call needs this definition");
  }
}
