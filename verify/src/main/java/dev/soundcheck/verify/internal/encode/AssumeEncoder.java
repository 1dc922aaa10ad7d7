package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;

/** Encodes {@code llvm.assume} and its operand bundles. */
final class AssumeEncoder {
  private final Terms terms;
  private final InstructionEncoder block;

  AssumeEncoder(Terms terms, InstructionEncoder block) {
    this.terms = terms;
    this.block = block;
  }

  void encode(Instruction assume) {
    List<SymbolicValue> operands = block.operands(assume);
    ValueTerms condition =
        block
            .reader()
            .read(operands.get(0), block.guard(), new Choice.Site(Choice.Purpose.CHECK, 0, 0));
    block.undefinedIf(terms.or(condition.hasPoison(terms), terms.not(condition.bits())));
    if (assume.detail() instanceof Detail.Bundles bundles) {
      check(bundles, operands);
    }
  }

  /** Without memory, all that a bundle says is that its operands are defined. */
  private void check(Detail.Bundles bundles, List<SymbolicValue> operands) {
    MemoryEncoder memory = block.memoryEncoder();
    int next = 1;
    for (int i = 0; i < bundles.tags().size(); i++) {
      String tag = bundles.tags().get(i);
      List<ValueTerms> values = new ArrayList<>();
      for (int end = next + bundles.sizes().get(i); next < end; next++) {
        if (!tag.equals("ignore")) {
          values.add(
              block.reader().readDefined(operands.get(next), block.guard(), block::undefinedIf));
        }
      }
      if (memory != null && !values.isEmpty() && !tag.equals("noundef") && !tag.equals("cold")) {
        check(memory, tag, values.stream().map(ValueTerms::bits).toList());
      }
    }
  }

  private void check(MemoryEncoder memory, String tag, List<Term> values) {
    int width = memory.frame().caller().width();
    PointerEncoder pointers = block.pointers();
    PointerTerms pointer = pointers.parts(values.get(0));
    Term address =
        values.size() > 2
            ? terms.sub(pointer.address(), terms.sext(values.get(2), width))
            : pointer.address();
    Term isNull = terms.is(address, 0);
    switch (tag) {
      case "nonnull" -> block.undefinedIf(isNull);
      case "align" -> {
        Term below = terms.sub(values.get(1), terms.constant(values.get(1).width(), 1));
        Term isPower =
            terms.and(
                terms.not(terms.is(values.get(1), 0)),
                terms.is(terms.and(values.get(1), below), 0));
        block.undefinedIf(
            terms.not(
                terms.ite(
                    isPower, terms.is(terms.and(address, terms.zext(below, width)), 0), isNull)));
      }
      case "dereferenceable", "dereferenceable_or_null" ->
          memory
              .accesses()
              .requireValid(
                  pointer,
                  memory.operands().length(values.get(1)),
                  false,
                  tag.endsWith("null") ? terms.not(isNull) : terms.bool(true));
      case "separate_storage" ->
          block.undefinedIf(
              terms.and(
                  terms.not(IteArms.is(terms, pointer.block(), Pointers.NO_BLOCK)),
                  IteArms.equal(terms, pointer.block(), pointers.parts(values.get(1)).block())));
      default -> throw new IllegalArgumentException("cannot encode the bundle " + tag);
    }
  }
}
