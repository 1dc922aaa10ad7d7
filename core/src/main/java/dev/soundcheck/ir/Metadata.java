package dev.soundcheck.ir;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The metadata attached to an instruction.
 *
 * @param result {@code !range}, {@code !noundef}, and those on pointers, such as {@code !nonnull},
 *     as the attributes that mean the same
 * @param branchWeights the weights of {@code !prof}, or none
 * @param mustProgress whether {@code !llvm.loop} holds {@code llvm.loop.mustprogress}
 * @param carried the other promises, by kind. Where the kind starts with {@code !}, as {@code
 *     !tbaa} does, the value is a node that is printed. Any other value only serves to compare
 *     them.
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
