package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Prints functions with memory as an older release spells them. The meaning stays the same. */
final class OlderSyntax {
  private static final Pattern POINTER = Pattern.compile("(?<![\\w.%@\"$-])ptr(?![\\w.:\"$-])");

  private final Map<String, Instruction> byLine = new HashMap<>();
  private final Map<String, Global> globals = new TreeMap<>();
  private int casts;

  private OlderSyntax(List<IrFunction> functions) {
    for (IrFunction function : functions) {
      function.instructions().forEach(instruction -> byLine.put("  " + instruction, instruction));
      globals.putAll(function.globals());
    }
  }

  /** Returns a module of the functions that the release {@code major} of LLVM reads. */
  static String print(List<IrFunction> functions, int major) {
    String text = IrPrinter.print(functions);
    if (major < 15) {
      // These releases have opaque pointers only on request, and their passes crash on them.
      text = new OlderSyntax(functions).withTypedPointers(text).replace(" nocallback", "");
    }
    if (major < 16) {
      text =
          text.replace("memory(argmem: readwrite)", "argmemonly")
              .replace("memory(argmem: read)", "argmemonly readonly")
              .replace("memory(argmem: write)", "argmemonly writeonly");
    }
    if (major < 21) {
      text = text.replace("captures(none)", "nocapture");
    }
    if (major < 22) {
      text =
          text.replaceAll("(declare void @llvm\\.lifetime\\.[\\w.]+\\()", "$1i64, ")
              .replaceAll("(call void @llvm\\.lifetime\\.[\\w.]+\\()", "$1i64 -1, ");
    }
    return text;
  }

  /** Each pointer becomes an {@code i8*}, which is cast wherever another type is wanted. */
  private String withTypedPointers(String module) {
    String text =
        module
            .lines()
            .map(line -> byLine.containsKey(line) ? withCasts(byLine.get(line)) : line)
            .collect(Collectors.joining("\n", "", "\n"));
    for (Global global : globals.values()) {
      if (global.function().isEmpty()) {
        String name = Names.global(global.name());
        text =
            text.replaceAll(
                "(?<= )" + Pattern.quote(name) + "(?![\\w.$-])",
                Matcher.quoteReplacement("bitcast (" + global.type() + "* " + name + " to ptr)"));
      }
    }
    return POINTER
        .matcher(text)
        .replaceAll("i8*")
        .replaceAll("\\.p0(?=[.(])", ".p0i8")
        .replace(".p0.", ".p0i8.");
  }

  private String withCasts(Instruction instruction) {
    return switch (instruction.opcode()) {
      case ALLOCA ->
          castBack(
              instruction, "" + instruction, ((Detail.Allocation) instruction.detail()).type());
      case LOAD -> through(instruction, 0, instruction.type());
      case STORE -> through(instruction, 1, instruction.operand(0).type());
      case GEP ->
          castBack(
              instruction,
              through(instruction, 0, ((Detail.Indexed) instruction.detail()).type()),
              element(instruction));
      default -> "  " + instruction;
    };
  }

  /** Returns a cast of the operand at {@code index}, and the instruction that uses the cast. */
  private String through(Instruction instruction, int index, Type pointee) {
    Register cast = new Register("typed." + casts++, new Type.Opaque(pointee + "*"));
    List<Operand> operands = new ArrayList<>(instruction.operands());
    Operand pointer = operands.set(index, cast);
    return cast
        + " = bitcast ptr "
        + pointer
        + " to "
        + cast.type()
        + "\n"
        + instruction.withOperands(operands);
  }

  private String castBack(Instruction instruction, String text, Type pointee) {
    String typed = "%typed." + casts++;
    String result = instruction.result() + " = ";
    return text.replace(result, typed + " = ")
        + "\n"
        + result
        + "bitcast "
        + pointee
        + "* "
        + typed
        + " to ptr";
  }

  private static Type element(Instruction gep) {
    Type type = ((Detail.Indexed) gep.detail()).type();
    for (Operand index : gep.operands().stream().skip(2).toList()) {
      type =
          type instanceof Type.Struct struct
              ? struct
                  .fields()
                  .get(((Lane.Bits) ((Constant) index).lanes().get(0)).unsigned().intValue())
              : type instanceof Type.Array array ? array.element() : Type.scalarOf(type);
    }
    return type;
  }
}
