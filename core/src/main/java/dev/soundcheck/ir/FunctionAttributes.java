package dev.soundcheck.ir;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The attributes of a function or a call, apart from those that cannot change its meaning.
 *
 * @param modelled those that have a meaning here
 * @param promises as written, the attributes that only restrict what a callee does, such as {@code
 *     nofree} or {@code memory(argmem: write)}, and the calling convention. Dropping or keeping one
 *     is sound; a target that makes a call under a new one is not modelled.
 */
public record FunctionAttributes(Set<FunctionAttribute> modelled, List<String> promises) {
  /** No attribute. */
  public static final FunctionAttributes NONE = of();

  /** Copies the collections. */
  public FunctionAttributes {
    EnumSet<FunctionAttribute> ordered = EnumSet.noneOf(FunctionAttribute.class);
    ordered.addAll(modelled);
    modelled = Collections.unmodifiableSet(ordered);
    promises = List.copyOf(promises);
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
}
