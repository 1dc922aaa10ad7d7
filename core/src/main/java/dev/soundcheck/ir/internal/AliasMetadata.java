package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What {@code !tbaa}, {@code !tbaa.struct}, {@code !alias.scope}, {@code !noalias} and {@code
 * !invariant.load} promise. {@link Metadata#carried()} holds each as one inline node, in the forms
 * that this class spells.
 *
 * <p>A TBAA type keeps only the field that the access goes through, so a tag's base type is the
 * access path: a chain of nested nodes that ends in the root. LLVM's TypeBasedAA lets two accesses
 * of one root alias when the base type of one lies on the path of the other, at the same offset.
 * That is so exactly when the text of one chain contains the other.
 */
public final class AliasMetadata {
  public static final String TYPE = "!tbaa";
  public static final String FIELDS = "!tbaa.struct";
  public static final String SCOPES = "!alias.scope";
  public static final String NOALIAS = "!noalias";
  public static final String INVARIANT = "!invariant.load";

  /** What the doubt about a scope with many instances says. */
  public static final String REPEATED = " of a scope that a loop declares";

  /** The key under which the scopes that an instruction declares are carried. */
  private static final String DECLARED = "(declares)";

  private static final Pattern NAMES = Pattern.compile("!\\{!\"([^\"]*)\", !\\{!\"([^\"]*)\"}}");
  private static final Pattern SCOPE = Pattern.compile("!\\{!\"[^\"]*\", (!\\{!\"[^\"]*\"})}");
  private static final Pattern IMMUTABLE = Pattern.compile(", i64 \\d+, i64 1}");

  private static final Pattern RANGE = Pattern.compile("i64 (\\d+), i64 (\\d+), ");

  /**
   * A range of the bytes of an access, to which {@code !tbaa.struct} gives a type.
   *
   * @param access the access, with that type as its only metadata
   */
  public record Field(long offset, long size, Instruction access) {}

  /** An alias scope, with its names as they are spelt. */
  public record Scope(String name, String domain) {}

  private AliasMetadata() {}

  /**
   * Returns what stands for an {@code llvm.experimental.noalias.scope.decl} of a list of scopes: an
   * assume that says nothing.
   */
  public static Instruction declaration(String scopes) {
    return Instruction.of(Opcode.ASSUME, "", Type.VOID, Constant.of(Type.I1, 1))
        .withMetadata(
            new Metadata(ValueAttributes.NONE, List.of(), false, Map.of(DECLARED, scopes)));
  }

  public static List<Scope> declaredBy(Instruction instruction) {
    return listed(carried(instruction, DECLARED));
  }

  /**
   * Returns the key under which a list of scopes is carried where a scope may have many instances.
   * Only a proof that tells those apart looks there.
   */
  public static String repeated(String kind) {
    return "(" + kind + ")";
  }

  /** Returns the scopes in both lists of an instruction, repeated or not. */
  public static List<Scope> scopesOf(Instruction instruction) {
    return instruction.metadata().carried().isEmpty()
        ? List.of()
        : Stream.of(SCOPES, NOALIAS).flatMap(kind -> listed(instruction, kind).stream()).toList();
  }

  /** Returns an instruction in whose lists each scope, repeated or not, is replaced. */
  public static Instruction withScopes(Instruction instruction, UnaryOperator<Scope> replacement) {
    if (scopesOf(instruction).isEmpty()) {
      return instruction;
    }
    Map<String, String> carried = new HashMap<>(withoutScopes(instruction).metadata().carried());
    for (String kind : List.of(SCOPES, NOALIAS)) {
      List<String> nodes =
          listed(instruction, kind).stream().map(replacement).map(AliasMetadata::node).toList();
      if (!nodes.isEmpty()) {
        carried.put(kind, list(nodes));
      }
    }
    return carrying(instruction, carried);
  }

  /**
   * Returns an instruction without its lists of scopes, and without the description that a call has
   * of one.
   */
  public static Instruction withoutScopes(Instruction instruction) {
    Map<String, String> carried = new HashMap<>(instruction.metadata().carried());
    for (String kind : List.of(SCOPES, NOALIAS)) {
      if (!listed(instruction, kind).isEmpty()) {
        carried.keySet().removeAll(Set.of(kind, repeated(kind), kind.substring(1)));
      }
    }
    return carrying(instruction, carried);
  }

  /**
   * Returns whether each access that the scopes of {@code target} exclude, those of {@code source}
   * do. To be in fewer scopes of a domain promises more.
   */
  public static boolean scopesFollowFrom(Instruction target, Instruction source) {
    List<Scope> theirs = listed(target, SCOPES);
    Set<String> domains = theirs.stream().map(Scope::domain).collect(Collectors.toSet());
    return listed(source, NOALIAS).containsAll(listed(target, NOALIAS))
        && Set.copyOf(theirs)
            .equals(
                listed(source, SCOPES).stream()
                    .filter(scope -> domains.contains(scope.domain()))
                    .collect(Collectors.toSet()));
  }

  /** Returns whether an access lists one of its own scopes as noalias. */
  public static boolean excludesItself(Instruction access) {
    return !Collections.disjoint(listed(access, SCOPES), listed(access, NOALIAS));
  }

  /** Returns the scopes in one list of an instruction, repeated or not. */
  public static List<Scope> listed(Instruction instruction, String kind) {
    return listed(carried(instruction, kind) + carried(instruction, repeated(kind)));
  }

  private static List<Scope> listed(String text) {
    return text.isEmpty()
        ? List.of()
        : NAMES
            .matcher(text)
            .results()
            .map(found -> new Scope(found.group(1), found.group(2)))
            .toList();
  }

  private static Instruction carrying(Instruction instruction, Map<String, String> carried) {
    Metadata old = instruction.metadata();
    return instruction.withMetadata(
        new Metadata(old.result(), old.branchWeights(), old.mustProgress(), carried));
  }

  /** Spells one range of a {@code !tbaa.struct}. */
  public static String field(long offset, long size, String tag) {
    return "i64 " + offset + ", i64 " + size + ", " + tag;
  }

  /** Returns the ranges of an access's {@code !tbaa.struct}. */
  public static List<Field> fields(Instruction access) {
    String text = carried(access, FIELDS);
    if (text.isEmpty()) {
      return List.of();
    }
    List<Field> fields = new ArrayList<>();
    Matcher range = RANGE.matcher(text);
    for (int next = 0; range.find(next); ) {
      String tag = nodeAt(text, range.end());
      Metadata typed = new Metadata(ValueAttributes.NONE, List.of(), false, Map.of(TYPE, tag));
      fields.add(
          new Field(
              Long.parseLong(range.group(1)),
              Long.parseLong(range.group(2)),
              access.withMetadata(typed)));
      next = range.end() + tag.length();
    }
    return fields;
  }

  /** Spells the root of a TBAA hierarchy, or a domain of scopes. */
  public static String root(String name) {
    return "!{" + string(name) + "}";
  }

  /** Spells a scope in its domain, or a TBAA type under its parent. */
  public static String node(String name, String parent) {
    return "!{" + string(name) + ", " + parent + "}";
  }

  /** Spells a scope whose names are spelt already. */
  public static String node(Scope scope) {
    return "!{!\"" + scope.name() + "\", !{!\"" + scope.domain() + "\"}}";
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
    return carried.containsKey(TYPE)
        || carried.containsKey(FIELDS)
        || carried.containsKey(SCOPES)
        || carried.containsKey(NOALIAS);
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
    return load.metadata().carried().containsKey(INVARIANT) || isImmutable(carried(load, TYPE));
  }

  /** Returns whether an access tag says that the memory never changes. */
  public static boolean isImmutable(String tag) {
    return IMMUTABLE.matcher(tag).find();
  }

  private static boolean typesDiffer(String a, String b) {
    return !a.contains(b) && !b.contains(a) && rootOf(a).equals(rootOf(b));
  }

  /** Returns the base type of an access, or the empty string if it has none. */
  private static String path(Instruction access) {
    return nodeAt(carried(access, TYPE), 2);
  }

  /** Returns the node that starts at {@code start}, or the empty string if none does. */
  private static String nodeAt(String text, int start) {
    int depth = 0;
    for (int i = start; i < text.length(); i++) {
      if (text.charAt(i) == '{') {
        depth++;
      } else if (text.charAt(i) == '}' && --depth == 0) {
        return text.substring(start, i + 1);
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
