package dev.soundcheck.ir;

import dev.soundcheck.softfloat.internal.FloatClass;
import dev.soundcheck.text.internal.Names;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Spells instructions and declarations as LLVM does. */
final class Syntax {
  private Syntax() {}

  static String of(Operand.Expression expression) {
    Instruction operation = expression.operation();
    String head = head(operation);
    String inside = typed(operation.operands());
    if (operation.detail() instanceof Detail.Indexed indexed) {
      inside = indexed.type() + ", " + inside;
    } else if (operation.detail() instanceof Comparison comparison) {
      head = words(head, comparison.keyword());
    } else if (operation.operands().size() == 1) {
      inside += " to " + operation.type();
    }
    return head + " (" + inside + ")";
  }

  static String of(Operand.Aggregate aggregate) {
    return aggregate.members().isEmpty()
        ? "zeroinitializer"
        : bracketed(aggregate.type(), aggregate.members().stream().map(Syntax::typed).toList());
  }

  /** Puts the members of a vector, an array or a struct in the brackets of its kind. */
  static String bracketed(Type type, List<String> members) {
    String inside = String.join(", ", members);
    if (type instanceof Type.Struct struct) {
      String braced = members.isEmpty() ? "{}" : "{ " + inside + " }";
      return struct.packed() ? "<" + braced + ">" : braced;
    }
    return type instanceof Type.Array ? "[" + inside + "]" : "<" + inside + ">";
  }

  static String of(Instruction instruction) {
    String result = instruction.hasResult() ? Names.local(instruction.name()) + " = " : "";
    return result + operation(instruction) + metadata(instruction);
  }

  static String of(Declaration declaration, boolean definition) {
    List<String> parameters = new ArrayList<>();
    for (Parameter parameter : declaration.parameters()) {
      String name = definition ? Names.local(parameter.name()) : "";
      parameters.add(argument(parameter.type(), parameter.attributes(), name));
    }
    if (declaration.variadic()) {
      parameters.add("...");
    }
    return words(
        definition ? "define" : "declare",
        convention(declaration.attributes()),
        attributes(declaration.result(), declaration.returnType()),
        declaration.returnType(),
        Names.global(declaration.name()) + "(" + String.join(", ", parameters) + ")",
        attributes(declaration.attributes()));
  }

  /** Returns the function that an intrinsic's opcode stands for, with LLVM's type suffixes. */
  static Declaration intrinsic(Instruction instruction) {
    List<Parameter> parameters = new ArrayList<>();
    arguments(instruction).forEach(operand -> parameters.add(Parameter.of("", operand.type())));
    instruction.opcode().legalFlags().forEach(flag -> parameters.add(Parameter.of("", Type.I1)));
    Type result = instruction.type();
    List<Type> types = parameters.stream().map(Parameter::type).toList();
    List<Type> overloaded =
        switch (instruction.opcode().shape()) {
          case ASSUME, TRAP -> List.of();
          case THREE_WAY, FLOAT_TO_INT -> List.of(result, types.get(0));
          case FLOAT_SCALE, PTR_MASK -> types;
          case FLOAT_SPLIT ->
              instruction.opcode() == Opcode.FREXP ? ((Type.Struct) result).fields() : types;
          case FLOAT_FOLD -> List.of(types.get(1));
          default -> List.of(types.get(0));
        };
    String name =
        instruction.opcode().mnemonic()
            + overloaded.stream().map(Syntax::suffix).collect(Collectors.joining());
    return Declaration.of(name, instruction.type(), parameters);
  }

  /** Returns the operands of a call that are in no bundle. */
  private static List<Operand> arguments(Instruction call) {
    return call.detail() instanceof Detail.Bundles
        ? call.operands().subList(0, 1)
        : call.operands();
  }

  private static String suffix(Type type) {
    Type scalar = Type.scalarOf(type);
    int bits = scalar.equals(Type.Floating.X86_FP80) ? 80 : scalar.laneWidths().get(0);
    String letter =
        scalar instanceof Type.Int ? "i" : scalar.equals(Type.Floating.BFLOAT) ? "bf" : "f";
    return (Type.isVector(type) ? ".v" + type.laneWidths().size() : ".")
        + (scalar instanceof Type.Pointer ? "p0" : letter + bits);
  }

  private static String fastMath(Instruction instruction) {
    List<String> flags =
        instruction.flags().stream().filter(Flag::isFastMath).map(Flag::keyword).toList();
    boolean all = flags.size() == Arrays.stream(Flag.values()).filter(Flag::isFastMath).count();
    return all ? "fast" : String.join(" ", flags);
  }

  private static String head(Instruction instruction) {
    String head =
        instruction.opcode().mnemonic() + (instruction.has(Flag.INBOUNDS) ? " inbounds" : "");
    for (Flag flag : instruction.flags()) {
      head += flag.isFastMath() || flag == Flag.INBOUNDS ? "" : " " + flag.keyword();
    }
    return words(head, fastMath(instruction));
  }

  private static String operation(Instruction instruction) {
    if (instruction.opcode().isIntrinsic()) {
      return call(instruction, intrinsic(instruction));
    }
    List<Operand> operands = instruction.operands();
    List<String> labels = instruction.labels();
    String head = head(instruction);
    return switch (instruction.opcode().shape()) {
      case FLOAT_COMPARE ->
          words(
              head,
              ((FloatComparison) instruction.detail()).keyword(),
              typed(operands.get(0)) + ",",
              operands.get(1));
      case BINARY, FLOAT_BINARY -> words(head, typed(operands.get(0)) + ",", operands.get(1));
      case COMPARE ->
          words(
              head,
              instruction.comparison().keyword(),
              typed(operands.get(0)) + ",",
              operands.get(1));
      case EXTEND,
          TRUNCATE,
          BITCAST,
          FLOAT_CAST,
          FLOAT_TO_INT,
          INT_TO_FLOAT,
          PTR_TO_INT,
          INT_TO_PTR ->
          words(head, typed(operands), "to", instruction.type());
      case SHUFFLE -> words(head, typed(operands) + ",", typed(mask(instruction.indices())));
      case EXTRACT_VALUE, INSERT_VALUE ->
          words(head, typed(operands) + ",", list(instruction.indices(), String::valueOf));
      case PHI ->
          words(
              head,
              instruction.type(),
              IntStream.range(0, labels.size())
                  .mapToObj(i -> "[ " + operands.get(i) + ", " + Names.local(labels.get(i)) + " ]")
                  .collect(Collectors.joining(", ")));
      case CALL -> call(instruction, instruction.call().callee());
      case LOAD, STORE -> access(instruction, (Detail.Access) instruction.detail());
      case GEP ->
          words(head, ((Detail.Indexed) instruction.detail()).type() + ",", typed(operands));
      case ALLOCA -> {
        Detail.Allocation allocation = (Detail.Allocation) instruction.detail();
        boolean single = operands.get(0).equals(Constant.of(new Type.Int(32), 1));
        yield words(head, allocation.type())
            + (single ? "" : ", " + typed(operands))
            + align(allocation.alignment());
      }
      case BRANCH ->
          words(head, operands.isEmpty() ? "" : typed(operands) + ",", list(labels, Syntax::label));
      case SWITCH -> {
        List<String> cases = new ArrayList<>();
        for (int i = 1; i < labels.size(); i++) {
          cases.add(typed(operands.get(i)) + ", " + label(labels.get(i)));
        }
        String start = words(head, typed(operands.get(0)) + ",", label(labels.get(0)));
        yield words(start, "[", String.join(" ", cases), "]");
      }
      case RETURN -> words(head, operands.isEmpty() ? "void" : typed(operands));
      case OPAQUE -> {
        List<String> pieces = ((Detail.Verbatim) instruction.detail()).pieces();
        StringBuilder text = new StringBuilder(pieces.get(0));
        for (int i = 0; i < operands.size(); i++) {
          text.append(operands.get(i)).append(pieces.get(i + 1));
        }
        yield text.toString();
      }
      default -> words(head, typed(operands));
    };
  }

  private static String call(Instruction instruction, Declaration callee) {
    Detail.Call call =
        instruction.detail() instanceof Detail.Call given ? given : Detail.Call.to(callee);
    List<String> arguments = new ArrayList<>();
    for (Operand operand : arguments(instruction)) {
      ValueAttributes attributes = call.arguments().get(arguments.size());
      arguments.add(argument(operand.type(), attributes, operand.toString()));
    }
    for (Flag flag : instruction.opcode().legalFlags()) {
      arguments.add("i1 " + instruction.has(flag));
    }
    int first = call.isIndirect() ? 1 : 0;
    StringBuilder signature = new StringBuilder();
    if (callee.variadic()) {
      signature.append('(');
      callee.parameters().stream()
          .skip(first)
          .forEach(parameter -> signature.append(parameter.type()).append(", "));
      signature.append("...)");
    }
    return words(
        call.attributes().carried().containsKey("(tail)") ? "tail call" : "call",
        fastMath(instruction),
        convention(callee.attributes()),
        attributes(call.result(), instruction.type()),
        instruction.type(),
        signature,
        (call.isIndirect() ? instruction.operand(0) : Names.global(callee.name()))
            + "("
            + String.join(", ", arguments.subList(first, arguments.size()))
            + ")",
        attributes(call.attributes()),
        bundles(instruction));
  }

  private static String bundles(Instruction call) {
    if (!(call.detail() instanceof Detail.Bundles bundles)) {
      return "";
    }
    List<String> texts = new ArrayList<>();
    int start = 1;
    for (int i = 0; i < bundles.tags().size(); i++) {
      int end = start + bundles.sizes().get(i);
      texts.add(
          inQuotes(bundles.tags().get(i)) + "(" + typed(call.operands().subList(start, end)) + ")");
      start = end;
    }
    return "[ " + String.join(", ", texts) + " ]";
  }

  private static String access(Instruction instruction, Detail.Access access) {
    return words(
            instruction.opcode().mnemonic(),
            access.isVolatile() ? "volatile" : "",
            instruction.opcode() == Opcode.LOAD ? instruction.type() + "," : "",
            typed(instruction.operands()))
        + align(access.alignment());
  }

  private static String align(long alignment) {
    return alignment > 0 ? ", align " + alignment : "";
  }

  private static Constant mask(List<Integer> indices) {
    return new Constant(
        new Type.Vector(indices.size(), 32),
        indices.stream()
            .map(index -> index < 0 ? Lane.POISON : new Lane.Bits(BigInteger.valueOf(index)))
            .toList());
  }

  /** Spells all but a loop's metadata, which must be a node that refers to itself. */
  private static String metadata(Instruction instruction) {
    Metadata metadata = instruction.metadata();
    String text = "";
    if (!metadata.result().ranges().isEmpty()) {
      int width = instruction.type().width();
      Function<Interval, String> bounds =
          range -> bound(range.lower(), width) + ", " + bound(range.upper(), width);
      text += ", !range !{" + list(metadata.result().ranges(), bounds) + "}";
    }
    if (metadata.result().noundef()) {
      text += ", !noundef !{}";
    }
    for (String attribute : metadata.result().others()) {
      String[] parts = attribute.split("[ ()]", -1);
      text += ", !" + parts[0] + (parts.length == 1 ? " !{}" : " !{i64 " + parts[1] + "}");
    }
    for (Map.Entry<String, String> entry : metadata.carried().entrySet()) {
      text += entry.getKey().startsWith("!") ? ", " + entry.getKey() + " " + entry.getValue() : "";
    }
    if (!metadata.branchWeights().isEmpty()) {
      String weights = list(metadata.branchWeights(), weight -> "i32 " + weight);
      text += ", !prof !{!\"branch_weights\", " + weights + "}";
    }
    return text;
  }

  private static String bound(BigInteger value, int width) {
    return "i" + width + " " + new Lane.Bits(value).text(width);
  }

  private static String argument(Type type, ValueAttributes attributes, String value) {
    return words(type, attributes(attributes, type), value);
  }

  private static String attributes(ValueAttributes attributes, Type type) {
    List<String> words = new ArrayList<>();
    if (attributes.noundef()) {
      words.add("noundef");
    }
    if (attributes.returned()) {
      words.add("returned");
    }
    for (String other : attributes.others()) {
      boolean typed = other.equals("byval") || other.equals("sret");
      words.add(
          other + attributes.pointee().filter(unused -> typed).map(t -> "(" + t + ")").orElse(""));
    }
    if (attributes.nofpclass() != 0) {
      words.add("nofpclass(" + FloatClass.spell(attributes.nofpclass()) + ")");
    }
    for (Interval range : attributes.ranges()) {
      int width = type.width();
      BigInteger lower = new Lane.Bits(range.lower()).signed(width);
      BigInteger upper = new Lane.Bits(range.upper()).signed(width);
      words.add("range(i" + width + " " + lower + ", " + upper + ")");
    }
    return String.join(" ", words);
  }

  private static String attributes(FunctionAttributes attributes) {
    // A memory(...) promise implies the modelled attribute, and LLVM takes only one of the two.
    boolean memory = attributes.promises().stream().anyMatch(Syntax::isMemory);
    List<String> words = new ArrayList<>();
    for (FunctionAttribute attribute : attributes.modelled()) {
      if (!memory || attribute != FunctionAttribute.READONLY) {
        words.add(attribute.keyword());
      }
    }
    attributes.promises().stream().filter(promise -> !isConvention(promise)).forEach(words::add);
    attributes.carried().entrySet().stream()
        .filter(entry -> !entry.getKey().startsWith("("))
        .forEach(entry -> words.add(carried(entry.getKey(), entry.getValue())));
    return String.join(" ", words);
  }

  /** No keyword has a hyphen, and each string attribute that is carried has one. */
  private static String carried(String key, String value) {
    if (!key.contains("-")) {
      return value.isEmpty() ? key : key + "(" + value + ")";
    }
    return inQuotes(key) + "=" + inQuotes(value);
  }

  private static String inQuotes(String text) {
    String quoted = Names.quoted(text);
    return quoted.startsWith("\"") ? quoted : '"' + quoted + '"';
  }

  private static boolean isMemory(String promise) {
    return MemoryEffects.spelledBy(promise).isPresent();
  }

  static String convention(FunctionAttributes attributes) {
    for (String promise : attributes.promises()) {
      if (isConvention(promise)) {
        return promise;
      }
    }
    return "";
  }

  /** The other promises are few, and the conventions many. */
  private static boolean isConvention(String promise) {
    return !promise.startsWith("no") && !isMemory(promise);
  }

  private static String label(String name) {
    return "label " + Names.local(name);
  }

  private static String typed(Operand operand) {
    return operand.type() + " " + operand;
  }

  private static String typed(List<Operand> operands) {
    return list(operands, Syntax::typed);
  }

  private static <T> String list(List<T> items, Function<T, String> text) {
    return items.stream().map(text).collect(Collectors.joining(", "));
  }

  private static String words(Object... parts) {
    StringBuilder text = new StringBuilder();
    for (Object part : parts) {
      String word = part.toString();
      text.append(text.length() == 0 || word.isEmpty() ? "" : " ").append(word);
    }
    return text.toString();
  }
}
