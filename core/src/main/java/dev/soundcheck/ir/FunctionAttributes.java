package dev.soundcheck.ir;

import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The attributes of a function or a call, apart from those that cannot change its meaning.
 *
 * @param modelled those that have a meaning here
 * @param promises as written, the attributes that only restrict what a callee does, such as {@code
 *     nofree} or {@code memory(argmem: write)}, and the calling convention. Dropping or keeping one
 *     is sound; a target that makes a call under a new one is not modelled.
 * @param carried those that bear only on floats, pointers or how vectors are passed, such as {@code
 *     denormal-fp-math}, by name and without quotes. A keyword has the empty value. A name in
 *     parentheses is no attribute of LLVM's: its value only serves to compare functions, and is not
 *     printed.
 */
public record FunctionAttributes(
    Set<FunctionAttribute> modelled, List<String> promises, Map<String, String> carried) {
  /** No attribute. */
  public static final FunctionAttributes NONE = of();

  /** Copies the collections. */
  public FunctionAttributes {
    EnumSet<FunctionAttribute> ordered = EnumSet.noneOf(FunctionAttribute.class);
    ordered.addAll(modelled);
    modelled = Collections.unmodifiableSet(ordered);
    promises = List.copyOf(promises);
    carried = carried.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(carried));
  }

  /** Makes attributes that carry nothing else. */
  public FunctionAttributes(Set<FunctionAttribute> modelled, List<String> promises) {
    this(modelled, promises, Map.of());
  }

  /** Returns just the given attributes. */
  public static FunctionAttributes of(FunctionAttribute... attributes) {
    return new FunctionAttributes(Set.copyOf(List.of(attributes)), List.of());
  }

  /** Returns whether {@code attribute} is among these. */
  public boolean has(FunctionAttribute attribute) {
    return modelled.contains(attribute);
  }

  /** Returns the calling convention among the promises, or the empty string for C's. */
  public String convention() {
    return Syntax.convention(this);
  }

  /** Returns what these attributes allow to be done to memory. */
  public MemoryEffects memory() {
    MemoryEffects effects =
        has(FunctionAttribute.READNONE)
            ? MemoryEffects.NONE
            : has(FunctionAttribute.READONLY)
                ? MemoryEffects.of(MemoryEffects.Access.READ)
                : MemoryEffects.UNKNOWN;
    for (String promise : promises) {
      effects = effects.intersect(MemoryEffects.spelledBy(promise).orElse(effects));
    }
    return effects;
  }

  /** Returns these attributes with other effects on memory. Equal effects get one spelling. */
  public FunctionAttributes withMemory(MemoryEffects effects) {
    Set<FunctionAttribute> keywords = new HashSet<>(modelled);
    keywords.remove(FunctionAttribute.READNONE);
    keywords.remove(FunctionAttribute.READONLY);
    if (!effects.mayWrite()) {
      keywords.add(effects.mayRead() ? FunctionAttribute.READONLY : FunctionAttribute.READNONE);
    }
    Set<String> others = new TreeSet<>();
    for (String promise : promises) {
      if (MemoryEffects.spelledBy(promise).isEmpty()) {
        others.add(promise);
      }
    }
    if (!new FunctionAttributes(keywords, List.of()).memory().equals(effects)) {
      others.add(effects.toString());
    }
    return new FunctionAttributes(keywords, List.copyOf(others), carried);
  }
}
