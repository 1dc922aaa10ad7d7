package dev.soundcheck.llvm;

import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.llvm.Lexer.Kind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Reads TBAA tags and lists of scopes into the forms of {@link AliasMetadata}. A node of another
 * shape, such as a tag for an access to several fields at once, has no such form.
 */
final class AliasParser {
  /** One element of a node: a string, a number, the offset of another node, or none of those. */
  private record Element(@Nullable String string, long number, int node) {
    static final Element OTHER = new Element(null, -1, -1);
  }

  private record Node(boolean distinct, List<Element> elements) {
    /**
     * Returns whether this is a type of the format that has its parent, its size and then its name.
     */
    boolean isSizeAware() {
      return elements.size() >= 3 && at(0).node() >= 0;
    }

    Element at(int index) {
      return index < elements.size() ? elements.get(index) : Element.OTHER;
    }
  }

  private static final Node UNKNOWN = new Node(true, List.of());

  private final Lexer lexer;
  private final Map<String, Integer> offsets;
  private final Memoizer<Integer, Node> nodes = new Memoizer<>();
  private final Memoizer<Integer, String> digests = new Memoizer<>();
  private final Memoizer<Integer, Optional<String>> tags = new Memoizer<>();

  /** The name of each scope and domain of the current function, by the node's identity. */
  private final Map<String, String> names = new HashMap<>();

  private final Set<String> taken = new HashSet<>();

  AliasParser(Lexer lexer, Map<String, Integer> offsets) {
    this.lexer = lexer;
    this.offsets = offsets;
  }

  void startFunction() {
    names.clear();
    taken.clear();
  }

  /** Returns the access tag at {@code offset}. An old scalar tag is upgraded as LLVM does. */
  Optional<String> tag(int offset) {
    return tags.get(
        offset,
        () -> {
          Node tag = node(offset);
          String name = tag.at(0).string();
          if (name != null) {
            Optional<String> type =
                tag.elements().size() == 3
                    ? path(tag.at(1).node(), 0, 0).map(parent -> AliasMetadata.node(name, parent))
                    : path(offset, 0, 0);
            return type.map(scalar -> AliasMetadata.tag(scalar, scalar, 0, isSet(tag.at(2))));
          }
          long field = tag.at(2).number();
          if (field >= 0 && node(tag.at(0).node()).isSizeAware()) {
            return sizedPath(tag.at(0).node(), field, false, 0)
                .flatMap(
                    base ->
                        sizedPath(tag.at(1).node(), 0, true, 0)
                            .filter(base::contains)
                            .map(
                                access ->
                                    AliasMetadata.tag(base, access, field, isSet(tag.at(4)))));
          }
          return field < 0
              ? Optional.empty()
              : path(tag.at(0).node(), field, 0)
                  .flatMap(
                      base ->
                          path(tag.at(1).node(), 0, 0)
                              .filter(base::contains)
                              .map(
                                  access ->
                                      AliasMetadata.tag(base, access, field, isSet(tag.at(3)))));
        });
  }

  /** Returns the {@code !tbaa.struct} at {@code offset}. */
  Optional<String> fields(int offset) {
    Node list = node(offset);
    List<String> fields = new ArrayList<>();
    for (int i = 0; i < list.elements().size(); i += 3) {
      long start = list.at(i).number();
      long size = list.at(i + 1).number();
      Optional<String> tag =
          tag(list.at(i + 2).node()).filter(text -> !AliasMetadata.isImmutable(text));
      if (start < 0 || size <= 0 || tag.isEmpty()) {
        return Optional.empty();
      }
      fields.add(AliasMetadata.field(start, size, tag.get()));
    }
    return list.distinct() ? Optional.empty() : Optional.of("!{" + String.join(", ", fields) + "}");
  }

  /** Returns the list of scopes at {@code offset}. */
  Optional<String> scopes(int offset) {
    List<String> scopes = new ArrayList<>();
    for (Element element : node(offset).elements()) {
      int domain = node(element.node()).at(1).node();
      if (node(domain).elements().isEmpty()) {
        return Optional.empty();
      }
      scopes.add(AliasMetadata.node(name(element.node(), 2), AliasMetadata.root(name(domain, 1))));
    }
    return offset < 0 ? Optional.empty() : Optional.of(AliasMetadata.list(scopes));
  }

  /** Returns how many access groups the loop at {@code offset} calls parallel. */
  int parallelGroups(int offset) {
    return node(offset).elements().stream()
        .map(property -> node(property.node()))
        .filter(property -> UnmodelledPromises.PARALLEL.equals(property.at(0).string()))
        .mapToInt(property -> property.elements().size() - 1)
        .sum();
  }

  private static boolean isSet(Element flag) {
    return flag.number() > 0 && flag.number() % 2 == 1;
  }

  /** Spells a type with only the fields that lead to the byte at {@code position}. */
  private Optional<String> path(int offset, long position, int depth) {
    Node type = node(offset);
    String name = type.elements().isEmpty() ? "" : type.at(0).string();
    if (type.distinct() || name == null || depth == Limits.NESTING) {
      return Optional.empty();
    }
    if (type.elements().size() < 2) {
      return position == 0 ? Optional.of(AliasMetadata.root(name)) : Optional.empty();
    }
    if (type.elements().size() == 2) {
      return path(type.at(1).node(), position, depth + 1)
          .map(parent -> AliasMetadata.node(name, parent));
    }
    int field = 1;
    while (type.at(field + 3).number() >= 0 && type.at(field + 3).number() <= position) {
      field += 2;
    }
    long start = type.at(field + 1).number();
    // The fields that are left out still tell two structs of one name apart.
    String unique = type.elements().size() == 3 ? name : name + " " + digest(offset, 0);
    return start < 0 || start > position
        ? Optional.empty()
        : path(type.at(field).node(), position - start, depth + 1)
            .map(inner -> AliasMetadata.node(unique, inner, start));
  }

  /**
   * As {@link #path}, for the size-aware format. A type's fields follow its name, each as a type,
   * an offset and a size.
   *
   * @param whole whether all of the type is accessed, so that one path describes it only if it has
   *     no second field
   */
  private Optional<String> sizedPath(int offset, long position, boolean whole, int depth) {
    Node type = node(offset);
    if (!type.isSizeAware()) {
      return type.elements().size() < 2 ? path(offset, position, depth) : Optional.empty();
    }
    String name = type.at(2).string();
    int count = type.elements().size();
    if (type.distinct() || name == null || depth == Limits.NESTING || (whole && count > 6)) {
      return Optional.empty();
    }
    if (count == 3) {
      return position == 0
          ? sizedPath(type.at(0).node(), 0, true, depth + 1)
              .map(parent -> AliasMetadata.node(name + " " + type.at(1).number(), parent, 0))
          : Optional.empty();
    }
    int field = 3;
    while (type.at(field + 4).number() >= 0 && type.at(field + 4).number() <= position) {
      field += 3;
    }
    long start = type.at(field + 1).number();
    return start < 0 || start > position
        ? Optional.empty()
        : sizedPath(type.at(field).node(), position - start, whole, depth + 1)
            .map(inner -> AliasMetadata.node(name + " " + digest(offset, 0), inner, start));
  }

  /** Names a scope or a domain after its own string, or else its description at {@code index}. */
  private String name(int offset, int index) {
    Node node = node(offset);
    return names.computeIfAbsent(
        digest(offset, 0),
        unused -> {
          String stem =
              Objects.requireNonNullElse(
                  node.at(0).string(),
                  Objects.requireNonNullElse(node.at(index).string(), "unnamed"));
          String name = stem;
          for (int i = taken.size(); !taken.add(name); i++) {
            name = stem + "." + i;
          }
          return name;
        });
  }

  /** Identifies a node as LLVM does: by its contents, unless it is distinct or refers to itself. */
  private String digest(int offset, int depth) {
    Node node = node(offset);
    if (node.distinct() || node.at(0).node() == offset || depth == Limits.NESTING) {
      return "at " + offset;
    }
    return digests.get(
        offset,
        () -> {
          StringBuilder text = new StringBuilder();
          for (Element element : node.elements()) {
            text.append(element.node() < 0 ? element : digest(element.node(), depth + 1));
          }
          return UUID.nameUUIDFromBytes(text.toString().getBytes(StandardCharsets.UTF_8))
              .toString();
        });
  }

  private Node node(int offset) {
    return offset < 0 ? UNKNOWN : nodes.get(offset, () -> lexer.visit(offset, this::read));
  }

  private Node read() {
    boolean distinct = lexer.accept("distinct");
    if (!lexer.accept('!') || !lexer.accept('{')) {
      return UNKNOWN;
    }
    List<Element> elements = new ArrayList<>();
    while (!lexer.closes() && !lexer.is(Kind.END)) {
      elements.add(lexer.visit(lexer.start(), this::element));
      while (!lexer.closes() && !lexer.is(Kind.END) && !lexer.accept(',')) {
        if (lexer.opens()) {
          lexer.skipGroup();
        } else {
          lexer.next();
        }
      }
    }
    return new Node(distinct, elements);
  }

  private Element element() {
    int start = lexer.start();
    if (lexer.is(Kind.METADATA)) {
      return new Element(null, -1, offsets.getOrDefault(lexer.name(), -1));
    }
    if (lexer.accept('!')) {
      return lexer.is(Kind.STRING)
          ? new Element(lexer.name(), -1, -1)
          : new Element(null, -1, start);
    }
    lexer.next();
    if (lexer.is("true") || lexer.is("false")) {
      return new Element(null, lexer.is("true") ? 1 : 0, -1);
    }
    boolean number = Lexer.isNumber(lexer.spelling()) && lexer.spelling().length() < 19;
    return number ? new Element(null, Long.parseLong(lexer.spelling()), -1) : Element.OTHER;
  }
}
