package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What attributes and metadata promise of one pointer. The IR holds them as LLVM spells them, in
 * {@link ValueAttributes#others()}, and only this class reads that spelling.
 */
public final class PointerAttributes {
  /** Offsets from {@code start} up to but without {@code end}. */
  public record Span(long start, long end) {}

  private static final PointerAttributes NONE = new PointerAttributes(List.of(), null);
  private static final Pattern SPAN = Pattern.compile("(-?\\d+), ?(-?\\d+)");

  /** The attributes that say what a pointer is or how it is used, and not how it is passed. */
  private static final Set<String> PROMISES =
      Set.of(
          "align",
          "allocalign",
          "allocptr",
          "captures",
          "dead_on_return",
          "dead_on_unwind",
          "dereferenceable",
          "dereferenceable_or_null",
          "initializes",
          "noalias",
          "nocapture",
          "nofree",
          "nonnull",
          "readnone",
          "readonly",
          "writable",
          "writeonly");

  private final List<String> words;
  private final @Nullable Type pointee;

  private PointerAttributes(List<String> words, @Nullable Type pointee) {
    this.words = words;
    this.pointee = pointee;
  }

  /** Returns what all of {@code attributes} promise together. */
  public static PointerAttributes of(List<ValueAttributes> attributes) {
    List<String> words = new ArrayList<>();
    Type pointee = null;
    for (ValueAttributes each : attributes) {
      words.addAll(each.others());
      pointee = pointee == null ? each.pointee().orElse(null) : pointee;
    }
    return words.isEmpty() ? NONE : new PointerAttributes(words, pointee);
  }

  public static PointerAttributes of(Parameter parameter) {
    return of(List.of(parameter.attributes()));
  }

  /** Returns whether a parameter's dereferenceable bytes count as written at the entry. */
  public static boolean isStoredBack(Parameter parameter) {
    PointerAttributes attributes = of(parameter);
    return parameter.type().equals(Type.POINTER)
        && attributes.has("writable")
        && attributes.impliesNoundef()
        && !attributes.has("byval");
  }

  /** Returns the attributes that say how the value is passed, on which two sides must agree. */
  public Set<String> passing() {
    Set<String> passing = new TreeSet<>();
    for (String word : words) {
      String keyword = keyword(word);
      if (keyword.equals("byval") || keyword.equals("sret")) {
        passing.add(keyword + "(" + pointee + ")");
      } else if (!PROMISES.contains(keyword) || (keyword.equals("align") && has("byval"))) {
        passing.add(word);
      }
    }
    return passing;
  }

  /**
   * Returns the same for a value of {@code type}. On what is no pointer, no promise is modelled.
   */
  public Set<String> passing(Type type) {
    return type.mayHoldPointer() ? passing() : new TreeSet<>(words);
  }

  /** Returns whether an attribute is present, whatever its argument. */
  public boolean has(String keyword) {
    return !arguments(keyword).isEmpty();
  }

  /** Returns whether something is promised of the pointers that are based on this one. */
  public boolean limitsUse() {
    return Stream.of(
            "noalias",
            "readnone",
            "readonly",
            "writeonly",
            "captures",
            "nocapture",
            "nofree",
            "initializes",
            "dead_on_return",
            "dead_on_unwind")
        .anyMatch(this::has);
  }

  /**
   * Returns whether a callee keeps these promises about its use of the pointer wherever it keeps
   * those of {@code other}.
   */
  public boolean useFollowsFrom(PointerAttributes other) {
    return (mayRead() || !other.mayRead())
        && (mayWrite() || !other.mayWrite())
        && (!has("readnone") || other.has("readnone"))
        && other.capturesNoMoreThan(this)
        && other.initializes().containsAll(initializes())
        && (!has("writable") || statedExtent() <= other.statedExtent())
        && Stream.of(
                "noalias",
                "nofree",
                "dead_on_return",
                "dead_on_unwind",
                "writable",
                "allocptr",
                "allocalign")
            .allMatch(keyword -> !has(keyword) || other.has(keyword));
  }

  /** Returns whether some addresses make the pointer poison. */
  public boolean excludesAddresses() {
    return has("nonnull") || alignment() > 1;
  }

  /** Returns the alignment without which the pointer is poison. */
  public long alignment() {
    return largest("align", 1);
  }

  /**
   * Returns the alignment that an {@code sret} parameter has, or else the behaviour is undefined.
   */
  public long resultAlignment(DataLayout layout) {
    return pointee == null || !has("sret") || has("align") ? 1 : layout.alignment(pointee);
  }

  /** Returns whether the dereferenceable bytes can also be written. */
  public boolean isWritable() {
    return has("writable") || has("sret");
  }

  /** Returns how many bytes can be read, or else the behaviour is undefined. */
  public long dereferenceable(DataLayout layout) {
    return Math.max(largest("dereferenceable", 0), pointee == null ? 0 : layout.storeSize(pointee));
  }

  /** Returns how many bytes can be read unless the pointer is null. */
  public long dereferenceableOrNull() {
    return largest("dereferenceable_or_null", 0);
  }

  /** Returns how many bytes can be read if the pointer is not null, by either attribute. */
  public long extent(DataLayout layout) {
    return Math.max(dereferenceable(layout), dereferenceableOrNull());
  }

  /** Returns whether the pointer must be neither undef nor poison. */
  public boolean impliesNoundef() {
    return pointee != null || has("dereferenceable") || has("dereferenceable_or_null");
  }

  /** Returns the type of which the callee gets a copy of its own. */
  public Optional<Type> byval() {
    return has("byval") ? Optional.ofNullable(pointee) : Optional.empty();
  }

  /** Returns whether the callee may see what the memory held when it was called. */
  public boolean mayRead() {
    return !has("readnone") && !has("writeonly");
  }

  public boolean mayWrite() {
    return !has("readnone") && !has("readonly");
  }

  /** Returns whether the callee may keep a copy that can access memory, other than its result. */
  public boolean mayKeep() {
    return allows("read_provenance", false);
  }

  /** Returns whether a copy that the callee keeps may be written through. */
  public boolean mayKeepForWriting() {
    return allows("provenance", false);
  }

  /** Returns whether the callee's result may be based on the pointer. */
  public boolean mayReturn() {
    return allows("read_provenance", true);
  }

  /** Returns whether the whole pointer may be captured, by the result or else in any other way. */
  public boolean allowsAll(boolean returned) {
    return allows("address", returned) && allows("provenance", returned);
  }

  /** Returns whether nothing of the pointer may outlast the call. */
  public boolean capturesNothing() {
    return !mayKeep()
        && !mayReturn()
        && !allows("address_is_null", false)
        && !allows("address_is_null", true);
  }

  /** Returns whether every way of capturing that this allows, {@code other} allows too. */
  public boolean capturesNoMoreThan(PointerAttributes other) {
    for (String part : List.of("address_is_null", "address", "read_provenance", "provenance")) {
      for (boolean returned : List.of(false, true)) {
        if (allows(part, returned) && !other.allows(part, returned)) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * Returns whether a function that promises {@code own} may pass its pointer to a callee that
   * promises this. A result that shows only the address is based on nothing, so it may end up
   * anywhere.
   */
  public boolean mayBePassedUnder(PointerAttributes own) {
    return capturesNoMoreThan(own)
        && (mayReturn()
            || Stream.of("address_is_null", "address")
                .allMatch(part -> !allows(part, true) || own.allows(part, false)));
  }

  /** Returns the bytes that the callee writes before it reads them. */
  public List<Span> initializes() {
    List<Span> spans = new ArrayList<>();
    for (String argument : arguments("initializes")) {
      for (Matcher span = SPAN.matcher(argument); span.find(); ) {
        spans.add(new Span(Long.parseLong(span.group(1)), Long.parseLong(span.group(2))));
      }
    }
    return spans;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PointerAttributes that
        && words.equals(that.words)
        && Objects.equals(pointee, that.pointee);
  }

  @Override
  public int hashCode() {
    return words.hashCode();
  }

  @Override
  public String toString() {
    return String.join(" ", new TreeSet<>(words));
  }

  /** In {@code captures(a, ret: b)}, the result may capture b, and anything else a. */
  private boolean allows(String part, boolean returned) {
    String whole = part.startsWith("address") ? "address" : "provenance";
    for (String argument : arguments("captures")) {
      String[] places = argument.split("ret ?:", -1);
      List<String> listed =
          Arrays.stream(places[returned ? places.length - 1 : 0].split(",", -1))
              .map(String::strip)
              .toList();
      if (!listed.contains(part) && !listed.contains(whole)) {
        return false;
      }
    }
    return !has("nocapture");
  }

  private long statedExtent() {
    return largest("dereferenceable", dereferenceableOrNull());
  }

  private long largest(String keyword, long least) {
    long largest = least;
    for (String argument : arguments(keyword)) {
      long value = Long.parseUnsignedLong(argument);
      largest = Math.max(largest, value < 0 ? Long.MAX_VALUE : value);
    }
    return largest;
  }

  /** Returns the argument of each attribute with this keyword, without its brackets. */
  private List<String> arguments(String keyword) {
    List<String> found = new ArrayList<>(0);
    for (String word : words) {
      if (word.startsWith(keyword) && keyword(word).equals(keyword)) {
        String rest = word.substring(keyword.length());
        found.add(rest.startsWith("(") ? rest.substring(1, rest.length() - 1) : rest.strip());
      }
    }
    return found;
  }

  private static String keyword(String word) {
    int end = 0;
    while (end < word.length() && word.charAt(end) != '(' && word.charAt(end) != ' ') {
      end++;
    }
    return word.substring(0, end);
  }
}
