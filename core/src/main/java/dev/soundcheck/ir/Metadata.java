package dev.soundcheck.ir;

import java.util.List;

/**
 * The metadata attached to an instruction.
 *
 * @param result {@code !range} and {@code !noundef}
 * @param branchWeights the weights of {@code !prof}, or none
 * @param mustProgress whether {@code !llvm.loop} holds {@code llvm.loop.mustprogress}
 */
public record Metadata(ValueAttributes result, List<Long> branchWeights, boolean mustProgress) {
  /** No metadata. */
  public static final Metadata NONE = new Metadata(ValueAttributes.NONE, List.of(), false);

  /** Copies the list. */
  public Metadata {
    branchWeights = List.copyOf(branchWeights);
  }
}
