package dev.soundcheck.runner.internal.opt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.verify.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the stand-ins for opt are shell scripts")
class OptTest {
  private static final Origin FILE = Origin.ofFile("a.ll");

  @TempDir Path folder;

  private Opt script(String body) throws IOException {
    Path file = Files.writeString(folder.resolve("fake opt"), "#!/bin/sh\n" + body + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    return new Opt(file.toString());
  }

  @Test
  void passesReachTheProgramAsOneArgumentThatNoShellHasRead() throws IOException {
    OptResult result = script("printf '%s|' \"$@\"; cat").transform("text é", "a, b $HOME *");
    assertEquals("-S|-passes=a, b $HOME *|text é", result.out());
  }

  @Test
  void inputAndOutputLargerThanAPipeDoNotBlockEachOther() throws IOException {
    String text = "0123456789".repeat(100_000);
    assertEquals(text, script("cat").transform(text, "p").out());
  }

  @Test
  void aMissingProgramIsAnErrorThatNamesTheRemedy() {
    Opt opt = new Opt(folder.resolve("absent").toString());
    Item item = opt.transform("", "p").failure(FILE);
    assertEquals(Verdict.ERROR, item.verdict());
    assertTrue(item.reason().endsWith("give --opt the path of LLVM's opt"), item.reason());
    assertThrows(UsageException.class, opt::version);
  }

  @Test
  void aRefusalIsAnErrorWithTheProgramsWords() throws IOException {
    OptResult result = script("echo 'opt: <stdin>:3:1: error: no' >&2; exit 1").transform("", "p");
    assertEquals(Verdict.ERROR, result.failure(FILE).verdict());
    assertTrue(result.problem().endsWith("refused the input: line 3:1: error: no"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"kill -KILL $$", "echo 'LLVM ERROR: broken' >&2; exit 1"})
  void aCrashLeavesTheFileUnknown(String body) throws IOException {
    OptResult result = script(body).transform("x".repeat(1 << 20), "p");
    assertEquals(OptResult.Ending.CRASHED, result.ending());
    assertEquals(Verdict.UNKNOWN, result.failure(FILE).verdict());
  }

  @ParameterizedTest
  @ValueSource(strings = {"yes", "yes >&2"})
  void endlessOutputIsCutOff(String body) throws IOException {
    OptResult result = script("exec " + body).withMaxOutput(1 << 20).transform("", "p");
    assertEquals(OptResult.Ending.TOO_MUCH_OUTPUT, result.ending());
    assertTrue(result.problem().endsWith("more than 1 MiB"), result.problem());
  }

  @Test
  void aHangingProgramIsKilledWithItsChildren() throws Exception {
    Opt opt = script("sleep 600 &\necho $! > \"$0.pid\"\nwait").withTime(Duration.ofSeconds(1));
    assertEquals(OptResult.Ending.TIMED_OUT, opt.transform("", "p").ending());
    long pid = Long.parseLong(Files.readString(folder.resolve("fake opt.pid")).strip());
    // A killed process that nobody has reaped keeps its number, but has no command.
    for (int i = 0; i < 100 && runs(pid); i++) {
      TimeUnit.MILLISECONDS.sleep(100);
    }
    assertFalse(runs(pid));
  }

  private static boolean runs(long pid) {
    return ProcessHandle.of(pid).flatMap(process -> process.info().command()).isPresent();
  }

  @ParameterizedTest
  @CsvSource({
    "Debian LLVM version 14.0.6, 14, 14.0.6",
    "'LLVM: LLVM version 23.0.0git', 23, 23.0.0git"
  })
  void readsTheVersion(String banner, int major, String text) throws IOException {
    assertEquals(new Opt.Version(major, text), script("echo '" + banner + "'").version());
  }

  @Test
  void anotherProgramHasNoVersion() throws IOException {
    assertThrows(UsageException.class, script("echo 'gcc 12'")::version);
  }

  @ParameterizedTest
  @ValueSource(ints = {14, 22})
  void realVersionsFoldAFunctionThatHasAPointer(int major) {
    Opt opt = new Opt("opt-" + major);
    String module = "define i8 @f(i8 %x, ptr %p) {\n  %y = add i8 %x, 0\n  ret i8 %y\n}\n";
    OptResult result = opt.transform(module, "instsimplify");
    assumeTrue(result.ending() != OptResult.Ending.MISSING, opt + " is not installed");
    assertTrue(result.out().contains("ret i8 %x"), result.toString());
    assertEquals(major, opt.version().major());
  }
}
