package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.verify.internal.encode.memory.ByteTerms;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.List;

/** Reads the operands of an instruction on memory: as pointers, as lengths or as bytes to write. */
final class MemoryOperands {
  private static final Choice.Site CHECK = new Choice.Site(Choice.Purpose.CHECK, 0, 0);

  private final Terms terms;
  private final InstructionEncoder block;
  private final ByteEncoder bytes;
  private final int width;

  MemoryOperands(Terms terms, InstructionEncoder block, ByteEncoder bytes, int width) {
    this.terms = terms;
    this.block = block;
    this.bytes = bytes;
    this.width = width;
  }

  ValueTerms read(SymbolicValue value) {
    return block.reader().read(value, block.guard(), CHECK);
  }

  Term defined(SymbolicValue scalar) {
    return block.reader().readDefined(scalar, block.guard(), block::undefinedIf).bits();
  }

  PointerTerms pointer(SymbolicValue value) {
    return block.pointers().parts(defined(value));
  }

  /** Returns a number of bytes as wide as a pointer. One that does not fit becomes the greatest. */
  Term length(Term number) {

    Term narrow = terms.zext(number, width);
    return number.width() <= width
        ? narrow
        : terms.ite(
            terms.eq(terms.zext(narrow, number.width()), number),
            narrow,
            terms.constant(width, -1));
  }

  List<ByteTerms> bytesOf(Operand written, SymbolicValue value) {
    return written instanceof Constant literal
        ? bytes.bytesOf(literal)
        : bytes.bytesOf(value, block.calls().observeStored(value));
  }
}
