package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.generators.Values;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Suite;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.text.internal.Names;
import java.io.File;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The printer and the interpreter against LLVM's own assembler and compiler. */
final class LlvmSuite implements Suite {
  private static final String ASSEMBLER = "llvm-as-22";
  private static final String RUNNER = "lli-22";
  private static final int RUNS = 6;

  @Override
  public String name() {
    return "llvm";
  }

  @Override
  public String description() {
    return "llvm-as accepts generated functions, and lli computes what the interpreter does";
  }

  @Override
  public Optional<String> obstacle() {
    return missing(ASSEMBLER, RUNNER);
  }

  /** Returns why a suite that needs these programs cannot run, if one is not installed. */
  static Optional<String> missing(String... programs) {
    return Stream.of(programs)
        .filter(program -> !isInstalled(program))
        .findFirst()
        .map(program -> program + " is not on the PATH");
  }

  private static boolean isInstalled(String program) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getenv().getOrDefault("PATH", ""))
        .anyMatch(folder -> new File(folder, program).canExecute());
  }

  @Override
  public List<Property<?>> properties(String flaw) {
    Profile defined = Profile.everything().withoutCalls().withUndef(false).withPoison(false);
    // LLVM 22's own code for vectors of odd widths is at times wrong, as for smin on <1 x i2>.
    Generator<IrFunction> compilable =
        Generator.oneOf(
            List.of(
                Functions.any(defined.withMaxLanes(0)),
                Functions.any(defined.withWidths(8, 16, 32, 64))));
    // lli finds no library for bfloat, and cannot compile minimum or maximum in the long formats.
    Generator<IrFunction> compilableFloats =
        Generator.oneOf(
            List.of(
                runnable(
                    Profile.floats(Type.Floating.HALF, Type.Floating.FLOAT, Type.Floating.DOUBLE)),
                runnable(
                    Profile.floats(
                            Type.Floating.DOUBLE, Type.Floating.X86_FP80, Type.Floating.FP128)
                        .without(
                            Opcode.MINIMUM,
                            Opcode.MAXIMUM,
                            Opcode.REDUCE_FMINIMUM,
                            Opcode.REDUCE_FMAXIMUM))));
    return List.of(
        Property.overFunctions("assembles", TextSuite.withAndWithoutFloats())
            .cases(1500, 375)
            .expecting("vector", "struct", "undef", "call", "float", "irreducible")
            .checkBatches(500, LlvmSuite::assemble),
        Property.overFunctions("runs-alike", compilable)
            .cases(300, 60)
            .expecting("compared", "wide", "loop")
            .checkBatches(100, LlvmSuite::run),
        Property.overFunctions("floats-run-alike", compilableFloats)
            .cases(200, 60)
            .expecting("compared", "float", "vector")
            .checkBatches(30, LlvmSuite::run));
  }

  /**
   * A denormal mode only describes the environment, which {@code lli} leaves as it is. It compiles
   * {@code lrint} and its kin only to the integer types of C and {@code canonicalize} not for every
   * vector, and its x86 code for {@code minnum} and {@code maxnum} does not order the zeros as the
   * LangRef says.
   */
  private static Generator<IrFunction> runnable(Profile floats) {
    return Functions.acyclic(
        floats
            .withWidths(32, 64)
            .withSize(1, 4)
            .withFlags(Flag.NNAN, Flag.NINF, Flag.NNEG)
            .withAttributes(false)
            .without(Opcode.LRINT, Opcode.LLRINT, Opcode.LROUND, Opcode.LLROUND)
            .without(Opcode.MINNUM, Opcode.MAXNUM, Opcode.REDUCE_FMIN, Opcode.REDUCE_FMAX)
            .without(Opcode.CANONICALIZE)
            .withoutCalls()
            .withUndef(false)
            .withPoison(false));
  }

  static List<IrFunction> numbered(List<IrFunction> functions) {
    return IntStream.range(0, functions.size())
        .mapToObj(
            i -> functions.get(i).withDeclaration(functions.get(i).declaration().withName("f" + i)))
        .toList();
  }

  private static void assemble(List<IrFunction> functions, Trial trial) {
    OptResult result =
        new Opt(ASSEMBLER).run(IrPrinter.print(numbered(functions)), List.of("-disable-output"));
    if (result.ending() == OptResult.Ending.REJECTED) {
      trial.fail(result.problem());
    } else if (!result.succeeded()) {
      trial.undecided(result.problem());
    }
  }

  private static void run(List<IrFunction> batch, Trial trial) {
    List<IrFunction> functions = numbered(batch);
    Driver driver = new Driver();
    List<String> runs = new ArrayList<>();
    for (IrFunction function : functions) {
      for (Inputs inputs : Values.inputs(function).samples(0, RUNS)) {
        Optional<Constant> expected = cleanResult(function, inputs);
        if (expected.isPresent()) {
          driver.expect(function, inputs.arguments(), expected.get());
          runs.add("on " + inputs.arguments() + " lli does not return " + expected.get());
        }
      }
    }
    OptResult result =
        new Opt(RUNNER).run(IrPrinter.print(functions) + driver.text(), List.of("-O0"));
    if (!result.succeeded()) {
      trial.undecided(result.problem());
    } else if (result.out().length() != runs.size()) {
      trial.undecided(RUNNER + " did not report on each run");
    } else if (result.out().contains("0")) {
      trial.fail(runs.get(result.out().indexOf('0')));
    } else {
      trial.saw("compared", runs.size());
    }
  }

  /**
   * Returns the result if no run meets poison or undefined behaviour, and all choices give the same
   * result but for the bits of a NaN.
   */
  private static Optional<Constant> cleanResult(IrFunction function, Inputs inputs) {
    for (int i = 0; i < inputs.arguments().size(); i++) {
      ValueAttributes promise = function.parameters().get(i).attributes();
      if (!inputs.arguments().get(i).lanes().stream()
          .allMatch(lane -> lane instanceof Lane.Bits bits && promise.allows(bits.unsigned()))) {
        return Optional.empty();
      }
    }
    List<Constant> values = new ArrayList<>();
    Tracer tracer = (instruction, value, note) -> values.add(value);
    Set<Constant> results = new HashSet<>();
    for (Outcome outcome : EveryRun.outcomes(function, inputs, tracer).orElse(Set.of())) {
      if (!(outcome instanceof Outcome.Returned returned)) {
        return Optional.empty();
      }
      results.add(withOneNaN(returned.value().value()));
    }
    return results.size() == 1 && values.stream().noneMatch(Constant::hasPoison)
        ? results.stream().findFirst()
        : Optional.empty();
  }

  private static Constant withOneNaN(Constant value) {
    List<Type> types = Type.laneTypes(value.type());
    List<Lane> lanes = new ArrayList<>(value.lanes());
    for (int i = 0; i < lanes.size(); i++) {
      if (types.get(i) instanceof Type.Floating format
          && lanes.get(i) instanceof Lane.Bits bits
          && Floats.value(format, bits).isNaN()) {
        lanes.set(i, new Lane.Bits(Floats.encoding(format).nan().bits()));
      }
    }
    return new Constant(value.type(), lanes);
  }

  /** A {@code main} that prints 1 for each call with the expected result, and 0 for any other. */
  private static final class Driver {
    private final StringBuilder body = new StringBuilder();
    private int names;

    void expect(IrFunction function, List<Constant> arguments, Constant expected) {
      Type type = expected.type();
      String list =
          arguments.stream().map(a -> a.type() + " " + a).collect(Collectors.joining(", "));
      String result = emit("call " + type + " " + Names.global(function.name()) + "(" + list + ")");
      String same = same(result, type, expected.lanes());
      emit("call i32 @putchar(i32 " + emit("select i1 " + same + ", i32 49, i32 48") + ")");
    }

    private String same(String value, Type type, List<Lane> lanes) {
      if (type instanceof Type.Floating format) {
        Constant constant = new Constant(type, lanes);
        if (Floats.value(format, (Lane.Bits) lanes.get(0)).isNaN()) {
          return emit("fcmp uno " + type + " " + value + ", " + value);
        }
        String bits = "i" + (format.equals(Type.Floating.X86_FP80) ? 80 : type.laneWidths().get(0));
        String found = emit("bitcast " + type + " " + value + " to " + bits);
        String expected = emit("bitcast " + type + " " + constant + " to " + bits);
        return emit("icmp eq " + bits + " " + found + ", " + expected);
      }
      if (type instanceof Type.Int) {
        return emit("icmp eq " + type + " " + value + ", " + lanes.get(0).text(type.width()));
      }
      boolean struct = type instanceof Type.Struct;
      List<Type> parts = struct ? ((Type.Struct) type).fields() : Type.laneTypes(type);
      String all = "true";
      int offset = 0;
      for (int i = 0; i < parts.size(); i++) {
        String part =
            emit(
                (struct ? "extractvalue " : "extractelement ")
                    + type
                    + " "
                    + value
                    + (struct ? ", " : ", i32 ")
                    + i);
        int end = offset + parts.get(i).laneWidths().size();
        all = emit("and i1 " + all + ", " + same(part, parts.get(i), lanes.subList(offset, end)));
        offset = end;
      }
      return all;
    }

    private String emit(String operation) {
      String name = "%r" + names++;
      body.append("  ").append(name).append(" = ").append(operation).append('\n');
      return name;
    }

    String text() {
      return "declare i32 @putchar(i32)\ndefine i32 @main() {\n" + body + "  ret i32 0\n}\n";
    }
  }
}
