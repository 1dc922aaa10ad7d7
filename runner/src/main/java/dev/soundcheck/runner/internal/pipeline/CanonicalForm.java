package dev.soundcheck.runner.internal.pipeline;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The text of an entity in a form that does not depend on the rest of its module. LLVM numbers
 * attribute groups and metadata across a module, so a change to one function renumbers others. Here
 * a group is written out, and a node is a hash of its contents.
 */
final class CanonicalForm {
  /** How a node is written. */
  static final Pattern NODE = Pattern.compile("!<(\\p{XDigit}{4})\\p{XDigit}*>");

  private static final long FNV_OFFSET = 0xcbf29ce484222325L;
  private static final long FNV_PRIME = 0x100000001b3L;

  private final ModuleText module;
  private final Map<String, String> nodes = new HashMap<>();
  private final Map<String, Integer> distinctCopies = new HashMap<>();

  private CanonicalForm(ModuleText module) {
    this.module = module;
  }

  /** Returns the form of an entity, which is empty if the module lacks it. */
  static String of(ModuleText module, String reference) {
    return module.has(reference) ? new CanonicalForm(module).rewrite(module.entity(reference)) : "";
  }

  private String rewrite(String text) {
    return References.rewrite(text, module::isDebugNode, this::spell);
  }

  private String spell(String reference) {
    char sigil = reference.charAt(0);
    if ((sigil != '#' && sigil != '!') || !module.has(reference)) {
      return reference;
    }
    if (sigil == '#') {
      String group = module.value(reference);
      return group.substring(1, group.length() - 1).strip();
    }
    // A node that is met again inside itself keeps this mark.
    String known = nodes.putIfAbsent(reference, "!<>");
    if (known != null || module.isDebugNode(reference)) {
      return known == null ? "!<>" : known;
    }
    String contents = rewrite(module.value(reference));
    if (contents.startsWith("distinct")) {
      contents += distinctCopies.merge(contents, 1, Integer::sum);
    }
    long hash = FNV_OFFSET;
    for (int i = 0; i < contents.length(); i++) {
      hash = (hash ^ contents.charAt(i)) * FNV_PRIME;
    }
    String spelling = "!<" + HexFormat.of().toHexDigits(Long.reverse(hash)) + ">";
    nodes.put(reference, spelling);
    return spelling;
  }
}
