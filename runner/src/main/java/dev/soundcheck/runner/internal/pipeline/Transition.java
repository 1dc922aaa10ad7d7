package dev.soundcheck.runner.internal.pipeline;

import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.runner.internal.check.DeletedFunction;
import dev.soundcheck.runner.internal.check.PassScope;
import dev.soundcheck.verify.internal.claim.refinement.interprocedural.ModuleChange;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The module before and after one run of a pass. The steps of that run share it. */
final class Transition {
  /** How much of the callees' text a slice takes along, for inlining. It bounds a step's cost. */
  private static final int CALLEE_BYTES = 48 << 10;

  /** The same for a pass that may itself have inlined. */
  private static final int INLINED_BYTES = 512 << 10;

  /** Two modules that hold a function before and after a step. */
  record Texts(String before, String after) {
    /** Returns a short text that equal pairs share, and no others. */
    String digest() {
      try {
        byte[] both = (before + "\0" + after).getBytes(StandardCharsets.UTF_8);
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(both));
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException("every Java has SHA-256", e);
      }
    }
  }

  private final ModuleText before;
  private final ModuleText after;
  private final PassScope scope;
  private @Nullable Texts wholeTexts;
  private @Nullable ModuleChange wholeModules;

  Transition(ModuleText before, ModuleText after, PassScope scope) {
    this.before = before;
    this.after = after;
    this.scope = scope;
  }

  ModuleText before() {
    return before;
  }

  ModuleText after() {
    return after;
  }

  PassScope scope() {
    return scope;
  }

  /** Returns the functions that were changed or deleted, and the variables that were redefined. */
  List<String> changed() {
    boolean numberedAlike = before.hasTablesOf(after);
    List<String> changed = new ArrayList<>();
    for (String function : before.functions()) {
      if (!(numberedAlike && before.spellsAlike(function, after))
          && !CanonicalForm.of(before, function).equals(CanonicalForm.of(after, function))) {
        changed.add(function);
      }
    }
    for (String variable : scope == PassScope.MODULE ? before.variables() : List.<String>of()) {
      String linkage = before.value(variable).split(" ", 2)[0];
      boolean mayGo = DeletedFunction.isDiscardable(linkage) || linkage.startsWith("extern");
      if ((after.has(variable) || !mayGo)
          && !variable.matches("@llvm\\.(compiler\\.)?used")
          && !contents(before, variable).equals(contents(after, variable))) {
        changed.add(variable);
      }
    }
    return changed;
  }

  /** Returns a variable's constness, type and first value. */
  private static String contents(ModuleText module, String variable) {
    return CanonicalForm.of(module, variable)
        .replaceFirst("^.*? (?=(global|constant|alias|ifunc) )", "")
        .replaceFirst("(, (align \\d+|comdat[^\"]*|![^\"]*))+$", "");
  }

  /**
   * Returns the modules in which a function is judged. After a pass on the module, they are whole.
   */
  Texts texts(String function) {
    if (scope == PassScope.MODULE) {
      return wholeTexts();
    }
    Set<String> bodies = new HashSet<>(Set.of(function));
    int[] room = {scope == PassScope.FUNCTION ? CALLEE_BYTES : INLINED_BYTES};
    Set<String> omitted = new HashSet<>();
    // A callee has its body on both sides or on neither.
    Predicate<String> wantsBody =
        callee -> {
          if (!bodies.contains(callee) && !omitted.contains(callee)) {
            int length = (before.has(callee) ? before : after).length(callee);
            (length <= room[0] ? bodies : omitted).add(callee);
            room[0] -= length <= room[0] ? length : 0;
          }
          return bodies.contains(callee);
        };
    return new Texts(
        ModuleSlice.of(before, List.of(function), wantsBody),
        ModuleSlice.of(after, List.of(function), wantsBody));
  }

  /** Parses what {@link #texts} gave. */
  ModuleChange read(Texts texts, Predicate<String> isChecked) {
    return scope == PassScope.MODULE ? wholeModules(isChecked) : parse(texts, isChecked);
  }

  private synchronized Texts wholeTexts() {
    if (wholeTexts == null) {
      wholeTexts = new Texts(ModuleSlice.whole(before), ModuleSlice.whole(after));
    }
    return wholeTexts;
  }

  private synchronized ModuleChange wholeModules(Predicate<String> isChecked) {
    if (wholeModules == null) {
      wholeModules = parse(wholeTexts(), isChecked);
    }
    return wholeModules;
  }

  private ModuleChange parse(Texts texts, Predicate<String> isChecked) {
    return new ModuleChange(
        IrReader.read(texts.before(), "the module before the pass"),
        IrReader.read(texts.after(), "the module after the pass"),
        scope == PassScope.MODULE,
        isChecked);
  }

  /** Returns whether the pass left of a function only an {@code unreachable}, and no mention. */
  boolean empties(String function) {
    return scope != PassScope.FUNCTION
        && after.defines(function)
        && CanonicalForm.of(after, function).endsWith(" {\n  unreachable\n}")
        && after.mentions(function) == 1;
  }
}
