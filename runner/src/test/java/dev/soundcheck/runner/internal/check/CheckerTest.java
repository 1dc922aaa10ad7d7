package dev.soundcheck.runner.internal.check;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.EntryFile;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.SoundcheckFault;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckerTest {
  private static final Refinement WRONG =
      new Refinement(
          IrReader.function("define i8 @f(i8 %x) {\n  %r = add i8 %x, 1\n  ret i8 %r\n}"),
          IrReader.function("define i8 @f(i8 %x) {\n  %r = add nuw i8 %x, 1\n  ret i8 %r\n}"));

  @TempDir Path folder;

  @Test
  void aFaultInShrinkingKeepsTheRefutationAndIsLoud() {
    try (Verifier verifier = new Verifier()) {
      Function<Refutation, Entry.Builder> broken =
          found -> {
            throw new SoundcheckFault("lost");
          };
      Item item =
          new Checker(verifier, new StorePolicy(true, Optional.of(folder)))
              .report(Origin.named("f"), verifier.check(WRONG), broken, "")
              .build();
      assertEquals(Verdict.REFUTED, item.verdict());
      assertEquals(ExitStatus.FAULT, item.status());
      Path stored = Path.of(item.evidence().orElseThrow().storedAt());
      assertEquals(Map.of("%x", "-1"), EntryFile.at(stored).read().refutation().inputs());
    }
  }

  @Test
  void aStoreThatCannotBeWrittenCostsOnlyTheFile() throws IOException {
    Path store = Files.createFile(folder.resolve("file"));
    try (Verifier verifier = new Verifier()) {
      Checker checker = new Checker(verifier, new StorePolicy(true, Optional.of(store)));
      Item item = checker.check(Origin.named("f"), WRONG).build();
      assertEquals(ExitStatus.REFUTED, item.status());
      assertEquals(
          List.of("warning: not stored: " + store + ": a file is in the way"), item.notes());
      assertEquals("", item.evidence().orElseThrow().storedAt());
    }
  }
}
