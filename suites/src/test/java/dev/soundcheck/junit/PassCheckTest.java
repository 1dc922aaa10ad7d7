package dev.soundcheck.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.counterexamples.Store;
import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.verify.Refinement;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PassCheckTest {
  private static final Generator<IrFunction> SUMS =
      Functions.straightLine(
          Profile.everything()
              .withWidths(8)
              .withMaxLanes(0)
              .withOpcodes(Opcode.ADD, Opcode.XOR)
              .withUndef(false));

  @TempDir Path store;

  private PassCheck check(UnaryOperator<String> pass) {
    return PassCheck.ofText("mine", pass).inputs(SUMS).cases(60).seed(1).store(store);
  }

  private static String dropsNuw(String text) {
    return text.replace(" nuw", "");
  }

  private static String confusesFlags(String text) {
    return text.replace("add nuw i", "add nsw i");
  }

  private static String failureOf(PassCheck check) {
    return assertThrows(AssertionError.class, check::assertSound).getMessage();
  }

  @Test
  void aSoundPassPassesAndStoresNothing() throws IOException {
    check(PassCheckTest::dropsNuw).assertSound();
    assertEquals(List.of(), new Store(store).files());
  }

  @Test
  void aMiscompileIsShrunkStoredAndTriedFirst() throws IOException {
    String message = failureOf(check(PassCheckTest::confusesFlags));
    assertTrue(message.contains("the target is poison"), message);
    Refinement stored = (Refinement) new Store(store).files().get(0).read().refutation().claim();
    assertEquals(Optional.of("pass mine"), new Store(store).files().get(0).read().subject());
    assertEquals(2, stored.source().instructions().size());
    assertTrue(stored.source().declaration().returnType().width() <= 2);

    message = failureOf(check(PassCheckTest::confusesFlags).cases(1).seed(2));
    assertTrue(message.startsWith("refuted  mine, as in an earlier run"), message);
    check(PassCheckTest::dropsNuw).assertSound();
  }

  @Test
  void aPassThatNeverFiresFails() {
    assertTrue(
        failureOf(check(text -> text)).contains("no case had the shape changed-by-the-pass"));
  }

  @Test
  void aPassWhoseFewChangesHaveNoVerdictFails() {
    UnaryOperator<String> pass =
        text -> text.contains("nuw nsw") ? text.replace("entry:", "entry:\n  fence seq_cst") : text;
    String message = failureOf(check(pass));
    assertTrue(
        message.matches("(?s)unknown  mine.* (\\d+) of \\1 cases had no verdict.*"), message);
  }

  @Test
  void nonsenseIsRefused() {
    for (String name : List.of("", " ", "mine ", "two\nlines", "no\u00a0break")) {
      assertThrows(IllegalArgumentException.class, () -> PassCheck.of(name, f -> f));
    }
    PassCheck check = PassCheck.of("my own \u00e9", f -> f).withoutStore();
    assertThrows(IllegalArgumentException.class, () -> check.cases(0));
    check.inputs(
        SUMS.map(f -> f.withBlocks(List.of(new Block("entry", List.of(f.entry().terminator()))))));
    assertThrows(IllegalArgumentException.class, check::assertSound);
  }

  @Test
  void aPassThatThrowsIsShownItsSmallestInput() {
    UnaryOperator<String> pass =
        text -> {
          if (text.contains("xor")) {
            throw new IllegalStateException("no xor yet");
          }
          return text;
        };
    String message = failureOf(check(pass));
    assertTrue(message.contains("no xor yet") && message.contains("xor i1"), message);
    assertTrue(failureOf(check(pass).cases(1)).contains("as in an earlier run"));
  }

  @Test
  void anInvalidResultFails() {
    UnaryOperator<IrFunction> dropsAllButTheReturn =
        f -> f.withBlocks(List.of(new Block("entry", List.of(f.entry().terminator()))));
    String message =
        failureOf(PassCheck.of("mine", dropsAllButTheReturn).inputs(SUMS).seed(1).withoutStore());
    assertTrue(message.contains("the pass made an invalid function"), message);
  }

  /** LLVM may delete a division whose result is not needed. Java must still throw. */
  @Test
  void aLostTrapIsCaughtAtTheLanguagesWidthsAndTriedFirst() {
    UnaryOperator<String> pass =
        text -> text.replaceAll("udiv (i\\d+) (%\\w+), \\2\\b", "or $1 1, 0");
    Generator<IrFunction> inputs =
        Functions.straightLine(
            Profile.of(Semantics.JAVA).withOpcodes(Opcode.UDIV, Opcode.XOR).withSize(1, 2));
    PassCheck check = check(pass).inputs(inputs);
    check.assertSound();

    String message = failureOf(check.semantics(Semantics.JAVA));

    assertTrue(message.contains("the target returns where the source traps"), message);
    assertTrue(message.contains("%v0 = udiv i32 %x, %x"), message);
    assertTrue(failureOf(check.cases(1).seed(2)).contains("as in an earlier run"));
  }

  @Test
  void aLanguagesDefaultInputsHaveItsMeaning() {
    PassCheck.ofText("swap", text -> text.replaceAll("xor (i\\d+) (\\S+), (\\S+)", "xor $1 $3, $2"))
        .semantics(Semantics.WASM)
        .cases(40)
        .seed(1)
        .withoutStore()
        .assertSound();
    assertThrows(
        IllegalArgumentException.class, check(text -> text).semantics(Semantics.JAVA)::assertSound);
  }
}
