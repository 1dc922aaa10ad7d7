package dev.soundcheck.counterexamples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Refinement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
  @TempDir Path folder;

  private static Entry entry(int step) {
    return Entry.builder(Folds.overflow(step, 127)).build();
  }

  @Test
  void storesAFailureOnceWhateverItsNamesWitnessAndSeed() throws IOException {
    Store store = new Store(folder.resolve("new/store"));
    assertEquals(List.of(), store.files());
    Path first = store.add(entry(9));
    assertEquals(first, store.add(Entry.builder(Folds.overflow(9, 120)).seed(5).build()));
    assertEquals(
        first, store.add(Entry.read(SourceText.of(entry(9).text().replace("%r", "%sum"), ""))));
    assertEquals(entry(9).text(), Files.readString(first));
    store.add(entry(10));
    store.add(Entry.builder(Folds.overflow(9, 127)).subject("a pass").build());
    assertEquals(3, store.files().size());
  }

  @Test
  void aDamagedEntryIsNamedAndNeitherOverwrittenNorInTheWay() throws IOException {
    Store store = new Store(folder);
    Path damaged = store.add(entry(1));
    String half = entry(1).text().substring(0, 150);
    Files.writeString(damaged, half);
    Path beside = store.add(entry(1));
    assertEquals(beside, store.add(entry(1)));
    assertEquals(half, Files.readString(damaged));
    assertEquals(
        damaged.toString(), assertThrows(InputException.class, EntryFile.at(damaged)::read).file());
    assertEquals(entry(1).text(), EntryFile.at(beside).read().text());
  }

  @Test
  void whatAKilledWriterLeavesIsNoEntry() throws IOException {
    Files.writeString(folder.resolve(".half-written.tmp"), "; soundcheck");
    Store store = new Store(folder);
    assertEquals(
        List.of(store.add(entry(1)).toString()),
        store.files().stream().map(EntryFile::location).toList());
  }

  /** A call has room for its own range or for its callee's, and this target needs both. */
  @Test
  void anEntryThatItsTextWouldNotReplayIsRefused() throws IOException {
    String text = "define i8 @f() { %r = call range(i8 0, 9) i8 @g()  ret i8 %r }\ndeclare i8 @g()";
    IrFunction target = IrReader.function(text.replace("declare", "declare range(i8 0, 5)"));
    List<Reply> replies = List.of(Reply.of(Constant.of(new Type.Int(8), 7)));
    Inputs witness = new Inputs(List.of(), replies, List.of(), List.of(), List.of());
    Entry entry =
        Entry.builder(new Mismatch(new Refinement(IrReader.function(text), target), witness))
            .build();

    assertEquals(
        "as text, this counterexample would not replay",
        assertThrows(IOException.class, () -> new Store(folder).add(entry)).getMessage());
    assertEquals(List.of(), new Store(folder).files());
  }

  @Test
  void aStoreThatCannotBeWrittenSaysSo() throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "mine");
    assertThrows(IOException.class, () -> new Store(file).add(entry(1)));
    assertEquals("mine", Files.readString(file));
  }

  @Test
  void writersThatShareOnlyTheFolderNeverShowHalfAnEntry() throws Exception {
    Callable<Void> writer =
        () -> {
          Store store = new Store(folder);
          for (int step = 1; step <= 12; step++) {
            store.add(entry(step));
            store.files().forEach(file -> assertEquals("pair", file.read().kind()));
          }
          return null;
        };
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      for (Future<Void> done : threads.invokeAll(Collections.nCopies(4, writer))) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }
    try (Stream<Path> all = Files.list(folder)) {
      assertEquals(12, all.count());
    }
  }
}
