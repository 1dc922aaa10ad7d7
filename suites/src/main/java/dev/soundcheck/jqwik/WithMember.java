package dev.soundcheck.jqwik;

import java.math.BigInteger;

/**
 * A set of integers, and one of its members. They shrink together.
 *
 * @param <D> {@code Range} or {@code KnownBits}
 * @param set not empty
 * @param member unsigned
 */
public record WithMember<D>(D set, BigInteger member) {
  @Override
  public String toString() {
    return member + " in " + set;
  }
}
