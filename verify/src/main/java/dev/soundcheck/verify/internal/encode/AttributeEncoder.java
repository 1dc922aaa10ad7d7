package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes what the attributes of a parameter, an argument or a result make poison or undefined. */
final class AttributeEncoder {
  private final Terms terms;
  private final Declaration declaration;
  private final @Nullable MemoryFrame frame;
  private final @Nullable Abstraction abstraction;
  private final InstructionEncoder block;

  AttributeEncoder(
      Terms terms,
      Declaration declaration,
      @Nullable MemoryFrame frame,
      @Nullable Abstraction abstraction,
      InstructionEncoder block) {
    this.terms = terms;
    this.declaration = declaration;
    this.frame = frame;
    this.abstraction = abstraction;
    this.block = block;
  }

  SymbolicValue bind(Parameter parameter, SymbolicValue argument) {
    SymbolicValue value = argument;
    if (parameter.attributes().noundef() && argument instanceof SymbolicValue.Open open) {
      for (int lane = 0; lane < open.base().lanes().size(); lane++) {
        UndefSource origin = open.origins().get(lane);
        block.undefinedIf(origin == null ? terms.bool(false) : origin.isUndef());
      }
      value = open.base();
    }
    if (frame != null) {
      ValueTerms passed =
          argument instanceof SymbolicValue.Open open ? open.base() : (ValueTerms) argument;
      int position = declaration.parameters().indexOf(parameter);
      for (LaneTerms lane : passed.pointerLanes()) {
        frame.caller().passed(position, block.pointers().parts(lane.bits()));
      }
    }
    value = constrain(value, parameter.type(), List.of(parameter.attributes()));
    if (frame != null && PointerAttributes.isStoredBack(parameter)) {
      block.accesses().storeBack((ValueTerms) value, PointerAttributes.of(parameter));
    }
    return frame != null && PointerAttributes.of(parameter).byval().isPresent()
        ? block.accesses().copyOf(parameter, value)
        : value;
  }

  SymbolicValue constrain(SymbolicValue symbolic, Type type, List<ValueAttributes> attributes) {
    PointerAttributes pointer =
        PointerAttributes.of(type.mayHoldPointer() ? attributes : List.of());
    boolean limited = pointer.excludesAddresses();
    for (ValueAttributes each : attributes) {
      limited |= each.excludesValues();
    }
    SymbolicValue value =
        checkDefined(
            limited ? block.reader().convert(symbolic, type, attributes) : symbolic,
            pointer.impliesNoundef() ? List.of(ValueAttributes.NOUNDEF) : attributes);
    if (frame != null && pointer.impliesNoundef() && type.equals(Type.POINTER)) {
      block.accesses().checkDereferenceable((ValueTerms) value, pointer);
    } else if (abstraction != null && pointer.impliesNoundef() && type.equals(Type.POINTER)) {
      Term address = block.pointers().parts(((ValueTerms) value).bits()).address();
      long size = pointer.dereferenceable(abstraction.layout());
      block.continueIf(size == 0 ? terms.bool(true) : abstraction.holds(address, size));
      block.continueIf(abstraction.doesNotWrap(address, pointer.dereferenceableOrNull()));
    }
    return value;
  }

  SymbolicValue checkDefined(SymbolicValue symbolic, List<ValueAttributes> attributes) {
    for (ValueAttributes each : attributes) {
      if (each.noundef()) {
        ValueTerms value = block.reader().readDefined(symbolic, block.guard(), block::undefinedIf);
        // Poison here is undefined behaviour, after which nothing matters.
        return new ValueTerms(
            value.type(),
            value.lanes().stream()
                .map(lane -> new LaneTerms(lane.bits(), terms.bool(false)))
                .toList());
      }
    }
    return symbolic;
  }
}
