package dev.soundcheck.counterexamples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The store's promises, against real processes that share it, are killed, or run out of room. */
@Timeout(120)
class StoreProcessesTest {
  @TempDir Path folder;

  /** Adds ever larger entries, and prints the file of each, until one cannot be written. */
  static final class Writer {
    private Writer() {}

    public static void main(String[] arguments) {
      Store store = new Store(Path.of(arguments[0]));
      try {
        for (int step = 1; step < 128; step++) {
          Entry.Builder entry = Entry.builder(Folds.overflow(step, 127));
          System.out.println(store.add(entry.field("note", "n".repeat(step * 64)).build()));
        }
      } catch (IOException full) {
        System.out.println("full");
      }
    }
  }

  private Process start(String... launcher) throws IOException {
    List<String> command = new ArrayList<>(List.of(launcher));
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-cp",
            System.getProperty("java.class.path"),
            Writer.class.getName(),
            folder.toString()));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
  }

  private List<String> filesThatAllReplay() throws IOException {
    List<EntryFile> files = new Store(folder).files();
    files.forEach(
        file -> assertTrue(file.read().refutation().reproduce().isPresent(), file.name()));
    return files.stream().map(EntryFile::location).toList();
  }

  @Test
  void twoWritersThatAreKilledLoseNothingAndStoreNothingTwice() throws Exception {
    List<Process> writers = List.of(start(), start());
    List<List<String>> told = new ArrayList<>();
    try {
      for (Process writer : writers) {
        told.add(writer.inputReader().lines().limit(20).toList());
        writer.destroyForcibly();
      }
    } finally {
      for (Process writer : writers) {
        writer.destroyForcibly().waitFor();
      }
    }

    assertEquals(20, told.get(0).size());
    assertEquals(told.get(0), told.get(1));
    assertTrue(filesThatAllReplay().containsAll(told.get(0)));
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aWriteThatRunsOutOfRoomLeavesTheStoreAsItWas() throws Exception {
    Process writer = start("sh", "-c", "ulimit -f 2 && exec \"$@\"", "sh");
    List<String> told = new ArrayList<>(writer.inputReader().lines().toList());

    assertEquals(0, writer.waitFor());
    assertEquals("full", told.remove(told.size() - 1));
    assertFalse(told.isEmpty());
    assertEquals(told.stream().sorted().toList(), filesThatAllReplay());
    try (Stream<Path> all = Files.list(folder)) {
      assertEquals(told.size(), all.count());
    }
  }
}
