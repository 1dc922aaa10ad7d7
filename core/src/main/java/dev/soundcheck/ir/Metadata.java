package dev.soundcheck.ir;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The metadata attached to an instruction.
 *
 * @param result {@code !range} and {@code !noundef}
 * @param branchWeights the weights of {@code !prof}, or none
 * @param mustProgress whether {@code !llvm.loop} holds {@code llvm.loop.mustprogress}
 * @param carried the promises that are not modelled, by kind, such as {@code noalias} on a call. A
 *     value only serves to compare them, and they are not printed.
 */
public record Metadata(
    ValueAttributes result,
    List<Long> branchWeights,
    boolean mustProgress,
    Map<String, String> carried) {
  /** No metadata. */
  public static final Metadata NONE = new Metadata(ValueAttributes.NONE, List.of(), false);

  /** Copies the collections. */
  public Metadata {
    branchWeights = List.copyOf(branchWeights);
    carried = carried.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(carried));
  }

  /** Makes metadata that carries nothing else. */
  public Metadata(ValueAttributes result, List<Long> branchWeights, boolean mustProgress) {
    this(result, branchWeights, mustProgress, Map.of());
  }
}
