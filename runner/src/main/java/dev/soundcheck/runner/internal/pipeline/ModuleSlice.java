package dev.soundcheck.runner.internal.pipeline;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A small module that holds some entities of a large one, and all that they refer to. It has no
 * debug information, and numbers its groups and nodes from 0, so equal code gives equal text.
 *
 * <p>A function whose body is left out stays a definition, but a {@code weak} one that does
 * nothing. No tool looks into such a body, and yet the callee is not taken for an arbitrary
 * function.
 */
final class ModuleSlice {
  private static final String MODULE_FLAGS = "!llvm.module.flags";
  private static final Pattern LINKAGE =
      Pattern.compile(
          "^define (?:(?:private|internal|available_externally|(?:linkonce|weak)(?:_odr)?) )?(?:dllimport )?");

  private final ModuleText module;
  private final Predicate<String> wantsBody;
  private final boolean declaresOthers;
  private final Map<String, String> spellings = new HashMap<>();
  private final Deque<String> pending = new ArrayDeque<>();
  private final Map<Character, Integer> numbers = new HashMap<>();

  private ModuleSlice(ModuleText module, Predicate<String> wantsBody, boolean declaresOthers) {
    this.module = module;
    this.wantsBody = wantsBody;
    this.declaresOthers = declaresOthers;
  }

  /**
   * Returns the slice that is reached from {@code roots}, breadth first.
   *
   * @param wantsBody is asked once about each defined function, in that order
   */
  static String of(ModuleText module, List<String> roots, Predicate<String> wantsBody) {
    return new ModuleSlice(module, wantsBody, false).write(roots);
  }

  /** Returns a module for {@code opt} that defines {@code roots}, and declares other functions. */
  static String part(ModuleText module, List<String> roots) {
    return new ModuleSlice(module, Set.copyOf(roots)::contains, true).write(roots);
  }

  /** Returns every function and variable. */
  static String whole(ModuleText module) {
    return of(
        module,
        Stream.concat(module.variables().stream(), module.functions().stream()).toList(),
        function -> true);
  }

  private String write(List<String> roots) {
    roots.stream().filter(module::has).forEach(this::reach);
    reach(MODULE_FLAGS);
    // LLVM's parser needs a type's size where the type is used.
    StringBuilder types = new StringBuilder();
    StringBuilder rest = new StringBuilder();
    while (!pending.isEmpty()) {
      String reference = pending.remove();
      String text = References.rewrite(entity(reference), module::isDebugNode, this::reach);
      (reference.startsWith("%") || reference.startsWith("$") ? types : rest)
          .append(text)
          .append('\n');
    }
    return module.target() + types + rest;
  }

  private String entity(String reference) {
    if (reference.startsWith("@")) {
      // A bare comdat has the name of its global.
      reach("$" + reference.substring(1));
    }
    if (module.isDebugNode(reference)) {
      return reference + " = !{}";
    }
    if (!module.defines(reference) || wantsBody.test(reference)) {
      return module.entity(reference);
    }
    String header = LINKAGE.matcher(module.header(reference)).replaceFirst("");
    return declaresOthers
        ? "declare "
            + header.replaceFirst(
                "( comdat(\\(\\$.*?\\))?( .*)?| personality .*| !\\w.*)? \\{$", "")
        : "define weak " + header + "\n  unreachable\n}";
  }

  private String reach(String reference) {
    if (!module.has(reference)) {
      return reference;
    }
    String spelling = spellings.get(reference);
    if (spelling == null) {
      char sigil = reference.charAt(0);
      boolean isNumbered = (sigil == '#' || sigil == '!') && References.isDigit(reference, 1);
      spelling =
          isNumbered
              ? sigil + String.valueOf(numbers.merge(sigil, 1, Integer::sum) - 1)
              : reference;
      spellings.put(reference, spelling);
      pending.add(reference);
    }
    return spelling;
  }
}
