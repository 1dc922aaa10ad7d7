package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.generators.Slips;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Suite;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The encoding of memory, and the verdicts that rest on it, against the interpreter. */
final class MemorySuite implements Suite {
  @Override
  public String name() {
    return "memory";
  }

  @Override
  public String description() {
    return "on aliasing pointers the encoder, brute force and lli agree with the interpreter";
  }

  @Override
  public List<Property<?>> properties(String flaw) {
    List<Property<?>> properties = new ArrayList<>();
    properties.add(
        Property.overFunctions(
                "encodes-alike", having(Profile.memory().withSize(1, 6), Pointers::occurIn))
            .cases(600, 100)
            .expecting("run-undefined", "run-poison", "run-value", "call", "phi")
            .check(MemorySuite::againstTheEncoder));
    properties.add(
        Property.overFunctions("slips", tinyFunctions())
            .cases(200, 30)
            .expecting("proved", "told-apart", "compared")
            .check(MemorySuite::againstBruteForce));
    if (LlvmSuite.missing(MemoryDriver.RUNNER).isEmpty()) {
      properties.add(
          Property.overFunctions("runs-alike", runnable())
              .cases(200, 30)
              .expecting("compared")
              .checkBatches(30, MemoryDriver::compare));
    }
    return properties;
  }

  /** Returns functions whose pointers are narrow enough for {@link TinyMemories}. */
  static Generator<IrFunction> tinyFunctions() {
    Profile tiny =
        Profile.memory("e-p:8:8", "E-p:8:8", "e-p:16:16", "E-p:16:16")
            .withWidths(1, 4, 8, 16)
            .withOpcodes(
                Opcode.ALLOCA,
                Opcode.LOAD,
                Opcode.STORE,
                Opcode.GEP,
                Opcode.PTRTOINT,
                Opcode.CALL,
                Opcode.SELECT,
                Opcode.ICMP,
                Opcode.ADD,
                Opcode.ZEXT,
                Opcode.TRUNC)
            .withUndef(false)
            .withMaxLanes(2)
            .withSize(1, 3);
    return having(tiny, Pointers::occurIn);
  }

  /** The hosts of {@code lli} that are tried are little-endian, with pointers of 64 bits. */
  private static Generator<IrFunction> runnable() {
    Profile profile =
        Profile.memory("e-i64:64")
            .withWidths(8, 16, 24, 32, 64)
            .withMaxLanes(0)
            .withSize(1, 4)
            .without(Opcode.PTRTOINT, Opcode.INTTOPTR, Opcode.PTRMASK)
            .withoutCalls()
            .withAttributes(false)
            .withUndef(false)
            .withPoison(false);
    return having(profile, function -> Pointers.occurIn(function) && MemoryDriver.canRun(function));
  }

  private static Generator<IrFunction> having(Profile profile, Predicate<IrFunction> wanted) {
    Generator<IrFunction> any = Functions.acyclic(profile);
    return random ->
        Stream.generate(() -> any.next(random)).filter(wanted).findFirst().orElseThrow();
  }

  /** Shrinking may take the last pointer away, and the function is then no case. */
  private static void againstTheEncoder(IrFunction function, Trial trial) {
    if (Pointers.occurIn(function)) {
      MemoryEncoding.compare(function, trial);
    }
  }

  private static void againstBruteForce(IrFunction source, Trial trial) {
    if (!Pointers.occurIn(source)) {
      return;
    }
    // The slip follows from the function, so that the function alone is the case.
    IrFunction target =
        Slips.in(source, Profile.memory()).sample(IrPrinter.print(source).hashCode(), 0);
    Verifier verifier = trial.verifier();
    Result result =
        verifier
            .withOptions(
                verifier.options().toBuilder().undefInputs(false).poisonInputs(true).build())
            .check(new Refinement(source, target));
    Optional<Inputs> difference =
        TinyMemories.difference(source, target, () -> trial.saw("compared"));
    difference.ifPresent(unused -> trial.saw("told-apart"));
    trial.saw(result.verdict().toString());
    if (result.verdict() == Verdict.PROVED) {
      difference.ifPresent(
          inputs ->
              trial.fail(
                  "proved, though " + inputs + " breaks the slip in\n" + IrPrinter.print(target)));
    } else if (result.refutation().isEmpty()) {
      trial.undecided(result.reason());
    } else if (result.refutation().get().reproduce().isEmpty()) {
      trial.fail("the witness does not break the slip in\n" + IrPrinter.print(target));
    }
  }
}
