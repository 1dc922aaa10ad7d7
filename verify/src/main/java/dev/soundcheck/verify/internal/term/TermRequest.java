package dev.soundcheck.verify.internal.term;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A term that has been asked for, and may never be made. */
record TermRequest(Op op, int width, int low, List<Term> operands) {
  Term a() {
    return operands.get(0);
  }

  Term b() {
    return operands.get(1);
  }

  Term c() {
    return operands.get(2);
  }

  // Written out, as the generated methods take a short run longer to link than to use.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TermRequest node
        && op == node.op
        && width == node.width
        && low == node.low
        && operands.equals(node.operands);
  }

  @Override
  public int hashCode() {
    int hash = (op.hashCode() * 131 + width) * 131 + low;
    for (int i = 0; i < operands.size(); i++) {
      hash = hash * 0x9E3779B1 + operands.get(i).id();
    }
    return hash;
  }
}
