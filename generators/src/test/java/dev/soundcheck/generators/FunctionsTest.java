package dev.soundcheck.generators;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.generators.internal.Feature;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.llvm.IrPrinter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class FunctionsTest {
  private static final List<IrFunction> SAMPLES =
      Generator.oneOf(
              List.of(
                  Functions.any(Profile.everything()),
                  Functions.any(Profile.everything()),
                  Functions.idioms(Profile.everything().withSize(1, 3)),
                  Functions.counting(Profile.everything())))
          .samples(1, 4000);

  private static final List<IrFunction> FLOATS =
      Generator.oneOf(
              List.of(
                  Functions.any(Profile.floats()),
                  Functions.straightLine(Profile.floats()),
                  Functions.idioms(Profile.floats().withSize(1, 3))))
          .samples(1, 3000);

  private static final List<IrFunction> ALL =
      Stream.concat(SAMPLES.stream(), FLOATS.stream()).toList();

  @Test
  void onlyTheProfileWithFloatsMakesFloats() {
    assertEquals(List.of(), SAMPLES.stream().filter(Feature.FLOAT::occursIn).toList());
    Profile asked = Profile.everything().withOpcodes(Opcode.values()).withFlags(Flag.values());
    assertAll(Functions.any(asked), Feature.FLOAT, false);
    assertAll(Functions.idioms(asked), Feature.FLOAT, false);
    assertTrue(FLOATS.stream().filter(Feature.FLOAT::occursIn).count() > FLOATS.size() * 2L / 3);
  }

  @Test
  void everyFloatOpcodeFormatPredicateFlagAndAttributeOccurs() {
    Set<Object> missing = new HashSet<>(Type.Floating.ALL);
    Profile.floats().opcodes().stream()
        .filter(o -> o.shape().isFloatingPoint())
        .forEach(missing::add);
    missing.addAll(List.of(FloatComparison.values()));
    Stream.of(Flag.values()).filter(Flag::isFastMath).forEach(missing::add);
    missing.addAll(
        List.of(
            "define nofpclass",
            "half nofpclass",
            "phi nnan",
            "select nsz",
            "uitofp nneg",
            "preserve-sign",
            "positive-zero",
            "dynamic",
            "denormal-fp-math-f32"));
    for (IrFunction function : FLOATS) {
      String text = IrPrinter.print(function);
      missing.removeIf(word -> word instanceof String part && text.contains(part));
      for (Instruction instruction : function.instructions()) {
        missing.removeAll(List.of(instruction.opcode(), instruction.detail(), instruction.type()));
        missing.removeAll(instruction.flags());
      }
    }
    assertEquals(Set.of(), missing);
  }

  @Test
  void aProfileWithFloatsIsObeyed() {
    Profile profile =
        Profile.floats(Type.Floating.BFLOAT)
            .withFlags(Flag.NSZ)
            .without(Opcode.FNEG)
            .withAttributes(false);
    Pattern others =
        Pattern.compile("half|[ <]float|double|fp80|fp128|nnan|fneg|nofpclass|denormal");
    for (IrFunction function : Functions.idioms(profile.withSize(1, 2)).samples(3, 300)) {
      assertFalse(others.matcher(IrPrinter.print(function)).find(), IrPrinter.print(function));
    }
  }

  @Test
  void everyModelledOpcodeFlagAndFeatureOccurs() {
    Set<Object> missing = new HashSet<>(List.of(Feature.values()));
    missing.remove(Feature.FLOAT);
    for (Opcode opcode : Profile.everything().opcodes()) {
      missing.add(opcode);
      opcode.legalFlags().forEach(flag -> missing.add(List.of(opcode, flag)));
    }
    List<IrFunction> functions = new ArrayList<>(SAMPLES);
    functions.addAll(Functions.straightLine(Profile.everything()).samples(2, 2000));
    for (IrFunction function : functions) {
      Feature.of(function).forEach(missing::remove);
      for (Instruction instruction : function.instructions()) {
        missing.remove(instruction.opcode());
        instruction.flags().forEach(flag -> missing.remove(List.of(instruction.opcode(), flag)));
      }
    }
    assertEquals(Set.of(), missing);
  }

  @Test
  void everyFunctionIsValidAndModelled() {
    for (IrFunction function : ALL) {
      assertEquals(Optional.empty(), Validator.check(function), () -> IrPrinter.print(function));
      assertEquals(Optional.empty(), function.unmodelled());
    }
  }

  @Test
  void everyValueIsReadAndEveryBlockReached() {
    for (IrFunction function : ALL) {
      Set<Operand> read = new HashSet<>();
      function.instructions().forEach(instruction -> read.addAll(instruction.operands()));
      function.parameters().forEach(p -> assertTrue(read.contains(p.register())));
      for (Instruction instruction : function.instructions()) {
        boolean effect = instruction.opcode() == Opcode.CALL && !instruction.call().isPure();
        assertTrue(!instruction.hasResult() || effect || read.contains(instruction.result()));
      }
      assertEquals(function.blocks().size(), new ControlFlow(function).reversePostOrder().size());
    }
  }

  @Test
  void fewFunctionsAreAlwaysUndefined() {
    long undefined =
        SAMPLES.stream()
            .filter(
                function ->
                    IntStream.range(0, 40)
                        .mapToObj(run -> Values.inputs(function).sample(7, run))
                        .map(inputs -> Interpreter.run(function, inputs, 500).outcome())
                        .allMatch(Outcome.Undefined.class::isInstance))
            .count();
    assertTrue(undefined < SAMPLES.size() / 100, undefined + " are always undefined");
  }

  @Test
  void aSeedFixesTheFunctions() {
    Generator<List<Block>> bodies = Functions.any(Profile.everything()).map(IrFunction::blocks);
    assertEquals(bodies.samples(5, 50), bodies.samples(5, 50));
    assertEquals(bodies.samples(5, 50).get(31), bodies.sample(5, 31));
    assertNotEquals(bodies.samples(5, 50), bodies.samples(6, 50));
  }

  @Test
  void aProfileIsObeyed() {
    Profile profile =
        Profile.everything()
            .withWidths(3)
            .withOpcodes(Opcode.ADD, Opcode.SHL)
            .withFlags(Flag.NSW)
            .withMaxLanes(0)
            .withMaxParameters(2)
            .withSize(3, 3)
            .withUndef(false)
            .withPoison(false);
    for (IrFunction function : Functions.straightLine(profile).samples(3, 200)) {
      assertEquals(4, function.instructions().size());
      assertTrue(function.parameters().size() <= 2);
      assertFalse(Feature.UNDEF.occursIn(function) || Feature.POISON.occursIn(function));
      for (Instruction instruction : function.instructions().subList(0, 3)) {
        assertTrue(List.of(Opcode.ADD, Opcode.SHL).contains(instruction.opcode()));
        assertEquals(new Type.Int(3), instruction.type());
        assertFalse(instruction.has(Flag.NUW));
      }
    }
  }

  @Test
  void eachKindHasItsShape() {
    Profile profile = Profile.everything();
    assertAll(Functions.straightLine(profile), Feature.BRANCH, false);
    assertAll(Functions.vectors(profile), Feature.VECTOR, true);
    assertAll(Functions.branching(profile), Feature.BRANCH, true);
    assertAll(Functions.acyclic(profile), Feature.LOOP, false);
    assertAll(Functions.looping(profile), Feature.LOOP, true);
    assertAll(Functions.irreducible(profile), Feature.IRREDUCIBLE, true);
    assertAll(Functions.phiCycles(profile), Feature.LOOP, true);
    assertAll(Functions.any(profile.withoutCalls()), Feature.CALL, false);
  }

  private static void assertAll(Generator<IrFunction> kind, Feature feature, boolean expected) {
    kind.samples(4, 60).forEach(function -> assertEquals(expected, feature.occursIn(function)));
  }

  @Provide
  Arbitrary<IrFunction> functions() {
    return Functions.any(Profile.everything()).arbitrary();
  }

  @Property(tries = 300, seed = "1")
  void aSlipChangesOneInstruction(@ForAll("functions") IrFunction function, @ForAll long seed) {
    assertSlips(function, seed);
  }

  @Test
  void aSlipChangesOneInstructionWithFloats() {
    FLOATS.stream()
        .filter(function -> function.instructions().stream().anyMatch(Instruction::acceptsFastMath))
        .forEach(function -> assertSlips(function, function.instructions().size()));
  }

  private static void assertSlips(IrFunction function, long seed) {
    List<Instruction> before = function.instructions();
    IrFunction slipped = Slips.in(function).sample(seed, 0);
    assertEquals(Optional.empty(), Validator.check(slipped), () -> IrPrinter.print(slipped));
    List<Instruction> after = slipped.instructions();
    assertEquals(
        1,
        IntStream.range(0, before.size()).filter(i -> !before.get(i).equals(after.get(i))).count());
  }
}
