package dev.soundcheck.rewrite.internal.edit;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Interval;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.Pointers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A change of every type in a function, and of the values that go with them. */
public interface Retyping {
  /** Returns what an integer or vector type becomes. */
  Type leaf(Type type);

  /** Returns what a value of an integer or vector type becomes. */
  List<Lane> lanes(Constant value);

  /**
   * Completes an instruction whose types and operands have been changed from those of {@code old}.
   */
  Instruction adjust(Instruction old, Instruction changed);

  /** Returns what a float, or a vector of floats, becomes. */
  default Type floatLeaf(Type type) {
    return type;
  }

  /** Returns what a value of a float type, or of a vector of floats, becomes. */
  default List<Lane> floatLanes(Constant value) {
    return value.lanes();
  }

  /** Returns what any type becomes. Pointers stay as they are. */
  default Type type(Type type) {
    if (type instanceof Type.Struct struct) {
      return new Type.Struct(struct.fields().stream().map(this::type).toList(), struct.packed());
    }
    if (type instanceof Type.Array array) {
      return new Type.Array(array.length(), type(array.element()));
    }
    return Type.isIntOrIntVector(type) ? leaf(type) : Floats.occurIn(type) ? floatLeaf(type) : type;
  }

  /** Returns what any value becomes. */
  default Constant constant(Constant value) {
    if (!Aggregates.isAggregate(value.type())) {
      return value.lanes().isEmpty() || Pointers.isPointers(value.type())
          ? value
          : new Constant(
              type(value.type()), Floats.occurIn(value.type()) ? floatLanes(value) : lanes(value));
    }
    List<Lane> lanes = new ArrayList<>();
    int offset = 0;
    for (Type field : Aggregates.members(value.type())) {
      int end = offset + field.laneWidths().size();
      lanes.addAll(constant(new Constant(field, value.lanes().subList(offset, end))).lanes());
      offset = end;
    }
    return new Constant(type(value.type()), lanes);
  }

  /** Returns the inputs that correspond, and which may well break the claim too. */
  default Inputs inputs(Inputs old) {
    UnaryOperator<Reply> reply = r -> new Reply(r.ending(), constant(r.value()), r.writes());
    UnaryOperator<List<Constant>> all = values -> values.stream().map(this::constant).toList();
    return new Inputs(
        all.apply(old.arguments()),
        old.replies().stream().map(reply).toList(),
        old.pureReplies().stream()
            .map(
                p ->
                    new Inputs.PureReply(
                        p.callee(),
                        p.epoch(),
                        all.apply(p.arguments()),
                        reply.apply(p.reply()),
                        p.given()))
            .toList(),
        all.apply(old.loads()),
        old.choices(),
        old.memory());
  }

  /** Returns the function at the new types, if it is valid there. */
  default Optional<IrFunction> function(IrFunction old) {
    for (Instruction instruction : old.instructions()) {
      // A C function or a memory intrinsic is known by its type, and text cannot be retyped.
      if (instruction.opcode() == Opcode.OPAQUE
          || MemoryCall.of(instruction).isPresent()
          || LibraryFunction.calledBy(instruction).isPresent()) {
        return Optional.empty();
      }
    }
    IrFunction changed =
        BlockRebuilder.map(old, this::instruction).withDeclaration(declaration(old.declaration()));
    return Optional.of(changed).filter(Validator::isValid);
  }

  private Instruction instruction(Instruction old) {
    List<Operand> operands = new ArrayList<>(old.operands());
    operands.replaceAll(
        operand ->
            operand instanceof Register r
                ? new Register(r.name(), type(r.type()))
                : operand instanceof Constant value ? constant(value) : operand);
    Detail detail = old.detail();
    if (detail instanceof Detail.Call call) {
      List<ValueAttributes> arguments =
          IntStream.range(0, operands.size())
              .mapToObj(i -> attributes(call.arguments().get(i), old.operand(i).type()))
              .toList();
      detail =
          new Detail.Call(
              declaration(call.callee()),
              attributes(call.result(), old.type()),
              arguments,
              call.attributes());
    }
    Metadata metadata =
        new Metadata(
            attributes(old.metadata().result(), old.type()),
            old.metadata().branchWeights(),
            old.metadata().mustProgress(),
            old.metadata().carried());
    return adjust(
        old,
        new Instruction(
            old.opcode(),
            old.name(),
            type(old.type()),
            operands,
            old.flags(),
            detail,
            metadata,
            old.line()));
  }

  private Declaration declaration(Declaration old) {
    return new Declaration(
        old.name(),
        type(old.returnType()),
        attributes(old.result(), old.returnType()),
        old.parameters().stream()
            .map(p -> new Parameter(p.name(), type(p.type()), attributes(p.attributes(), p.type())))
            .toList(),
        old.variadic(),
        old.attributes());
  }

  /** Only a lone range is kept at another width, since LLVM wants several in order and apart. */
  private ValueAttributes attributes(ValueAttributes old, Type type) {
    if (old.ranges().isEmpty() || type(type).width() == type.width()) {
      return old;
    }
    UnaryOperator<BigInteger> bound =
        value ->
            ((Lane.Bits) lanes(Constant.of(new Type.Int(type.width()), value)).get(0)).unsigned();
    Interval range =
        new Interval(
            bound.apply(old.ranges().get(0).lower()), bound.apply(old.ranges().get(0).upper()));
    boolean kept = old.ranges().size() == 1 && !range.lower().equals(range.upper());
    return new ValueAttributes(
        old.noundef(), kept ? List.of(range) : List.of(), old.returned(), old.others());
  }
}
