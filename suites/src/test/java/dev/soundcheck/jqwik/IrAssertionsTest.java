package dev.soundcheck.jqwik;

import static dev.soundcheck.jqwik.IrAssertions.assertHolds;
import static dev.soundcheck.jqwik.IrAssertions.assertRefines;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.analysis.Fact;
import dev.soundcheck.analysis.Inference;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.counterexamples.EntryFile;
import dev.soundcheck.counterexamples.Store;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.verify.Result;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.lifecycle.AfterContainer;
import org.junit.jupiter.api.Test;

@PropertyDefaults(tries = 60)
@Verification(store = "")
class IrAssertionsTest {
  private static final String STORE = "target/stored-by-a-property";

  @Retention(RetentionPolicy.RUNTIME)
  @Ir(
      widths = {2, 8},
      opcodes = {Opcode.ADD, Opcode.XOR},
      vectors = false,
      undefined = false)
  @interface Sums {}

  private int tries;

  private static IrFunction edited(IrFunction function, String from, String to) {
    return IrReader.function(IrPrinter.print(function).replace(from, to));
  }

  @Property(seed = "1")
  @Covers(
      value = {"flag", "branch"},
      percent = 10)
  void aSoundPassPasses(@ForAll @Sums IrFunction function) {
    assertRefines(function, edited(function, " nuw", ""));
  }

  @Property(seed = "1")
  @Verification(store = STORE)
  @Fails(
      sample = "define i2 @f\\([^)]*\\) \\{ \\w+: %v0 = add nuw i2 \\S+ \\S+ ret i2 %v0 }",
      saying = {
        "the target is poison where the source is not",
        "add nsw i2",
        "claim    @tgt refines @src",
        "stored   " + STORE
      })
  void aMiscompileIsShrunkExplainedAndStored(@ForAll @Sums IrFunction function) {
    assertRefines(function, edited(function, "add nuw i", "add nsw i"));
  }

  @AfterContainer
  static void whatIsStoredReplays() throws IOException {
    for (EntryFile file : new Store(Path.of(STORE)).files()) {
      assertTrue(file.read().refutation().reproduce().isPresent());
      Files.delete(Path.of(file.location()));
    }
  }

  @Property(seed = "1")
  @Fails(saying = "none of 60 targets differed")
  void aPassThatNeverFiresFails(@ForAll @Sums IrFunction function) {
    assertRefines(function, function);
  }

  @Property(seed = "1")
  @Fails(saying = "6 of 60 claims had no verdict, which is over 9.0%; the first: too hard")
  @Verification(maxUndecidedPercent = 9)
  void tooManyUndecidedClaimsFail(@ForAll long unused) {
    oneInTenIsUndecided();
  }

  @Property(seed = "1")
  void aFewUndecidedClaimsPass(@ForAll long unused) {
    oneInTenIsUndecided();
  }

  private void oneInTenIsUndecided() {
    assertHolds(verifier -> ++tries % 10 == 0 ? Result.unknown("too hard") : Result.proved("z3"));
  }

  @Test
  void outsideAPropertyNoClaimMayBeUndecided() {
    assertEquals(
        "unknown  too hard",
        assertThrows(
                AssertionError.class, () -> assertHolds(verifier -> Result.unknown("too hard")))
            .getMessage());
  }

  @Property(seed = "1")
  @Covers("loop")
  @Fails(saying = "loop")
  boolean aMissingShapeFails(@ForAll @Sums IrFunction function) {
    return Validator.isValid(function);
  }

  @Property(seed = "1")
  @Covers("lop")
  @Fails(saying = "there is no shape 'lop'")
  boolean aMisspeltShapeFails(@ForAll @Sums IrFunction function) {
    return Validator.isValid(function);
  }

  @Test
  void aFalseFactIsStatedWithItsRule() {
    IrFunction function = IrReader.function("define i8 @f(i8 %x) { %r = and i8 %x, 7 ret i8 %r }");
    assertHolds(function, new Fact.InRange("r", Range.between(8, 0, 7), Inference.OPERANDS));

    Fact wrong = new Fact.InRange("r", Range.between(8, 0, 6), Inference.OPERANDS);
    String message =
        assertThrows(AssertionError.class, () -> assertHolds(function, wrong)).getMessage();

    assertTrue(message.endsWith("claim    %r in [0,7)\n  made by  the rule operands"), message);
  }

  @Test
  void refinementDependsOnTheSemantics() {
    IrFunction masked =
        IrReader.function(
            "define i32 @f(i32 %x, i32 %y) { %n = and i32 %y, 31 %r = shl i32 %x, %n ret i32 %r }");
    IrFunction bare = edited(masked, "%x, %n", "%x, %y");

    assertRefines(masked, bare, Semantics.JAVA);
    assertThrows(AssertionError.class, () -> assertRefines(masked, bare));
    assertThrows(
        AssertionError.class,
        () -> assertRefines(masked, edited(bare, "shl", "shl nsw"), Semantics.JAVA));
  }
}
