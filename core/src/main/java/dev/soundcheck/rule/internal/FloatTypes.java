package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The type variables of a rule that are floats, and the ways to give each of them a format.
 *
 * @param formats for each float variable, the formats that its annotations and literals allow
 * @param bitcasts the pairs of variables that have one size; the first of each is a float
 */
record FloatTypes(
    Map<Integer, List<Type.Floating>> formats, Set<Integer> free, List<Bitcast> bitcasts) {
  /** The formats in the order in which they are tried: the smallest, and so the cheapest, first. */
  static final List<Type.Floating> FORMATS =
      List.of(
          Type.Floating.HALF,
          Type.Floating.BFLOAT,
          Type.Floating.FLOAT,
          Type.Floating.DOUBLE,
          Type.Floating.X86_FP80,
          Type.Floating.FP128);

  record Bitcast(int floating, int other) {}

  /** Returns each choice of formats, by variable, in the order of the largest free format. */
  List<Map<Integer, Type.Floating>> assignments() {
    List<Map<Integer, Type.Floating>> all = new ArrayList<>(List.of(Map.of()));
    for (Map.Entry<Integer, List<Type.Floating>> variable : formats.entrySet()) {
      List<Map<Integer, Type.Floating>> longer = new ArrayList<>();
      for (Map<Integer, Type.Floating> earlier : all) {
        for (Type.Floating format : variable.getValue()) {
          Map<Integer, Type.Floating> assignment = new HashMap<>(earlier);
          assignment.put(variable.getKey(), format);
          longer.add(assignment);
        }
      }
      all = longer;
    }
    all.sort(
        Comparator.comparingInt(
            chosen -> free.stream().mapToInt(v -> FORMATS.indexOf(chosen.get(v))).max().orElse(0)));
    return all;
  }

  /**
   * Returns the size of each float, and of each integer that is cast to or from one, unless a
   * bitcast would change a size.
   */
  Optional<Map<Integer, Integer>> sizes(Map<Integer, Type.Floating> assignment) {
    Map<Integer, Integer> sizes = new HashMap<>();
    assignment.forEach((variable, format) -> sizes.put(variable, Typing.size(format)));
    for (Bitcast cast : bitcasts) {
      int size = Objects.requireNonNull(sizes.get(cast.floating()));
      if (sizes.computeIfAbsent(cast.other(), unused -> size) != size) {
        return Optional.empty();
      }
    }
    return Optional.of(sizes);
  }
}
