package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The registers of one execution, and what operands evaluate to under their attributes. */
final class Registers {
  private final IrFunction function;
  private final Oracle oracle;
  private final UseResolver reader;
  private final Supplier<MemoryOperations> memory;
  private final Map<String, RegisterValue> values = new HashMap<>();

  /**
   * @param memory is asked for only by an execution that has pointers
   */
  Registers(
      IrFunction function, Oracle oracle, UseResolver reader, Supplier<MemoryOperations> memory) {
    this.function = function;
    this.oracle = oracle;
    this.reader = reader;
    this.memory = memory;
  }

  @Nullable RegisterValue get(String name) {
    return values.get(name);
  }

  void put(String name, RegisterValue value) {
    values.put(name, value);
  }

  /** Gives the parameter with this tag its argument, and applies its attributes. */
  void bind(Parameter parameter, Constant argument, int tag) {
    bind(parameter, withTag(argument, tag));
  }

  private void bind(Parameter parameter, Constant argument) {
    if (!parameter.type().isModelled()) {
      return;
    }
    if (argument.equals(Constant.VOID) && parameter.type().equals(Type.POINTER)) {
      values.put(parameter.name(), MemoryOperations.pointerTo(space().unlisted()));
      return;
    }
    if (argument.equals(Constant.VOID)
        && (Floats.occurIn(parameter.type())
            || parameter.type().mayHoldPointer()
            || parameter.type() instanceof Type.Array)) {
      bind(parameter, Constant.of(parameter.type(), 0));
      return;
    }
    if (!argument.type().equals(parameter.type())) {
      throw new IllegalArgumentException(
          parameter.register() + " is " + parameter.type() + ", not " + argument.type());
    }
    Pointers.in(argument).forEach(pointer -> space().addressIn(Pointers.address(pointer)));
    String what = "the noundef argument " + parameter.register();
    if (parameter.attributes().noundef() && argument.hasUndef()) {
      throw new UndefinedBehaviour(what + " is undef");
    }
    RegisterValue content =
        constrain(
            new RegisterValue.Held(argument),
            parameter.type(),
            List.of(parameter.attributes()),
            what);
    if (PointerAttributes.isStoredBack(parameter)) {
      memory.get().storeBack(reader.read(content), PointerAttributes.of(parameter));
    }
    boolean copied =
        parameter.attributes().pointee().isPresent()
            && PointerAttributes.of(parameter).byval().isPresent();
    values.put(parameter.name(), copied ? memory.get().copyOf(parameter, content) : content);
  }

  private static Constant withTag(Constant argument, int tag) {
    return Pointers.map(
        argument, pointer -> Pointers.of(tag, Pointers.block(pointer), Pointers.address(pointer)));
  }

  RegisterValue content(Operand operand) {
    if (operand instanceof Constant constant) {
      return new RegisterValue.Held(constant);
    }
    if (operand instanceof Operand.Address address) {
      return MemoryOperations.pointerTo(space().global(address.global()));
    }
    if (operand instanceof Operand.Expression expression) {
      return new UseResolver(oracle::choose, Tracer.NONE, function, this::space)
          .execute(expression.operation(), operands(expression.operation()));
    }
    if (operand instanceof Operand.Aggregate aggregate) {
      return reader.combine(
          aggregate.members().stream().map(this::content).toList(),
          members ->
              new Constant(
                  aggregate.type(),
                  members.stream().flatMap(member -> member.lanes().stream()).toList()));
    }
    RegisterValue content =
        operand instanceof Register register ? values.get(register.name()) : null;
    if (content == null) {
      throw new IllegalArgumentException(operand + " has no modelled value in " + function);
    }
    return content;
  }

  List<RegisterValue> operands(Instruction instruction) {
    List<RegisterValue> operands = new ArrayList<>(instruction.operands().size());
    for (Operand operand : instruction.operands()) {
      List<ValueAttributes> attributes = instruction.operandAttributes(operands.size());
      operands.add(
          attributes.isEmpty()
              ? content(operand)
              : constrain(content(operand), operand.type(), attributes, "a noundef argument"));
    }
    return operands;
  }

  RegisterValue result(Instruction instruction, RegisterValue value) {
    return constrain(
        value, instruction.type(), instruction.resultAttributes(), "the noundef result");
  }

  RegisterValue constrain(
      RegisterValue content, Type type, List<ValueAttributes> attributes, String what) {
    RegisterValue value = reader.constrain(content, type, attributes, what);
    if (type.equals(Type.POINTER) && PointerAttributes.of(attributes).impliesNoundef()) {
      memory.get().checkDereferenceable(reader.read(value), PointerAttributes.of(attributes));
    }
    return value;
  }

  private AddressSpace space() {
    return memory.get().space();
  }
}
