package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.text.internal.Names;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What {@code !tbaa}, {@code !alias.scope}, {@code !noalias} and {@code !invariant.load} promise.
 * {@link Metadata#carried()} holds each as one inline node, in the forms that this class spells.
 *
 * <p>A TBAA type keeps only the field that the access goes through, so a tag's base type is the
 * access path: a chain of nested nodes that ends in the root. LLVM's TypeBasedAA lets two accesses
 * of one root alias when the base type of one lies on the path of the other, at the same offset.
 * That is so exactly when the text of one chain contains the other.
 */
public final class AliasMetadata {
  public static final String TYPE = "!tbaa";
  public static final String SCOPES = "!alias.scope";
  public static final String NOALIAS = "!noalias";
  public static final String INVARIANT = "!invariant.load";

  private static final Pattern SCOPE = Pattern.compile("!\\{!\"[^\"]*\", (!\\{!\"[^\"]*\"})}");
  private static final Pattern IMMUTABLE = Pattern.compile(", i64 \\d+, i64 1}");

  private AliasMetadata() {}

  /** Spells the root of a TBAA hierarchy, or a domain of scopes. */
  public static String root(String name) {
    return "!{" + string(name) + "}";
  }

  /** Spells a scope in its domain, or a TBAA type under its parent. */
  public static String node(String name, String parent) {
    return "!{" + string(name) + ", " + parent + "}";
  }

  /** Spells a TBAA type of which one field is accessed. */
  public static String node(String name, String field, long offset) {
    return "!{" + string(name) + ", " + field + ", i64 " + offset + "}";
  }

  /** Spells a TBAA access tag. */
  public static String tag(String base, String access, long offset, boolean immutable) {
    return "!{" + base + ", " + access + ", i64 " + offset + (immutable ? ", i64 1}" : "}");
  }

  /** Spells a list of scopes. */
  public static String list(Collection<String> scopes) {
    return "!{" + String.join(", ", new TreeSet<>(scopes)) + "}";
  }

  /** Returns whether an access has a type or a scope. */
  public static boolean occursOn(Instruction access) {
    Map<String, String> carried = access.metadata().carried();
    return carried.containsKey(TYPE) || carried.containsKey(SCOPES) || carried.containsKey(NOALIAS);
  }

  /** Returns whether two accesses of one function promise never to touch the same byte. */
  public static boolean areDisjoint(Instruction a, Instruction b) {
    return typesDiffer(path(a), path(b)) || excludes(a, b) || excludes(b, a);
  }

  /** Returns whether an access has a type, which it promises to the callers and callees too. */
  public static boolean hasType(Instruction access) {
    return access.metadata().carried().containsKey(TYPE);
  }

  /**
   * Returns whether each access that the type of {@code target} excludes, that of {@code source}
   * does.
   */
  public static boolean typeFollowsFrom(Instruction target, Instruction source) {
    return path(source).contains(path(target));
  }

  /** Returns whether a load promises that what it reads never changes. */
  public static boolean isInvariant(Instruction load) {
    return load.metadata().carried().containsKey(INVARIANT)
        || IMMUTABLE.matcher(carried(load, TYPE)).find();
  }

  private static boolean typesDiffer(String a, String b) {
    return !a.contains(b) && !b.contains(a) && rootOf(a).equals(rootOf(b));
  }

  /** Returns the base type of an access, or the empty string if it has none. */
  private static String path(Instruction access) {
    String tag = carried(access, TYPE);
    int depth = 0;
    for (int i = 2; i < tag.length(); i++) {
      if (tag.charAt(i) == '{') {
        depth++;
      } else if (tag.charAt(i) == '}' && --depth == 0) {
        return tag.substring(2, i + 1);
      }
    }
    return "";
  }

  private static String rootOf(String path) {
    return path.substring(path.lastIndexOf('{'), path.indexOf('}'));
  }

  /**
   * As in ScopedNoAliasAA: in some domain, {@code a} lists as noalias all the scopes of {@code b}.
   */
  private static boolean excludes(Instruction a, Instruction b) {
    String noalias = carried(a, NOALIAS);
    if (noalias.isEmpty()) {
      return false;
    }
    Map<String, Boolean> coveredByDomain = new HashMap<>();
    for (Matcher scope = SCOPE.matcher(carried(b, SCOPES)); scope.find(); ) {
      coveredByDomain.merge(scope.group(1), noalias.contains(scope.group()), Boolean::logicalAnd);
    }
    return coveredByDomain.containsValue(true);
  }

  private static String carried(Instruction access, String kind) {
    return access.metadata().carried().getOrDefault(kind, "");
  }

  /** Braces are escaped, so that each one in the text belongs to a node. */
  private static String string(String name) {
    String quoted = Names.quoted(name).replace("{", "\\7B").replace("}", "\\7D");
    return quoted.startsWith("\"") ? "!" + quoted : "!\"" + quoted + "\"";
  }
}
