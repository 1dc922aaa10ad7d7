package dev.soundcheck.rewrite.internal.edit;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a {@link dev.soundcheck.rewrite.internal.Rewrite} does at one place. The rewriter finds
 * where the new instructions go, and deletes what is left unused.
 *
 * @param added pure instructions under fresh names, each after those of them that it reads. None
 *     may read a result that is replaced.
 * @param replacements for the result of each pure instruction that goes, the value in its stead
 */
public record Edit(List<Instruction> added, Map<Register, Operand> replacements) {
  public Edit {
    added = List.copyOf(added);
    replacements = Collections.unmodifiableMap(new LinkedHashMap<>(replacements));
  }
}
