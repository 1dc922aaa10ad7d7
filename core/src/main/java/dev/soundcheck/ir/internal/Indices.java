package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import java.util.ArrayList;
import java.util.List;

/** What each index of a {@code getelementptr} means under a data layout. */
public final class Indices {
  /**
   * One index.
   *
   * @param operand its position among the instruction's operands
   * @param isField whether it names a field, which starts at {@code bytes}; otherwise it counts
   *     elements that are {@code bytes} apart
   */
  public record Step(int operand, boolean isField, long bytes) {}

  private Indices() {}

  public static List<Step> of(Instruction gep, DataLayout layout) {
    List<Step> steps = new ArrayList<>();
    Type type = ((Detail.Indexed) gep.detail()).type();
    for (int i = 1; i < gep.operands().size(); i++) {
      if (i > 1 && type instanceof Type.Struct struct) {
        int field = ((Lane.Bits) ((Constant) gep.operand(i)).lanes().get(0)).unsigned().intValue();
        steps.add(new Step(i, true, layout.fieldOffset(struct, field)));
        type = struct.fields().get(field);
        continue;
      }
      boolean inVector = i > 1 && Type.isVector(type);
      if (i > 1) {
        type = type instanceof Type.Array array ? array.element() : Type.scalarOf(type);
      }
      steps.add(new Step(i, false, inVector ? layout.storeSize(type) : layout.allocSize(type)));
    }
    return steps;
  }
}
