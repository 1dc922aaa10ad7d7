package dev.soundcheck.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.runner.internal.opt.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What needs a real process: failed writes, signals, descriptors, and programs that hang. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the launcher is a shell script")
class ProcessTest {

  @TempDir Path work;

  @BeforeEach
  void install() throws IOException {
    Shell.install(work.resolve("home"), work);
    Files.copy(Project.root().resolve("cli/src/test/golden/in/right.ll"), work.resolve("right.ll"));
  }

  private void opt(String body) throws IOException {
    Path script = Files.writeString(work.resolve("opt"), "#!/bin/sh\n" + body + "\n");
    assertTrue(script.toFile().setExecutable(true));
  }

  /** Runs {@code command} until the file {@code ready} exists, and then stops it by a signal. */
  private void stopOnceReady(String command) throws IOException {
    // A shell's background job ignores SIGINT, and the JVM treats SIGTERM just as it does Ctrl-C.
    Subprocess.Exit exit =
        Shell.run(
            work,
            command
                + " --report r.html --junit-xml r.xml >log 2>&1 &\n"
                + "until [ -e ready ] || ! kill -0 $!; do sleep 0.05; done; kill $!; wait $!");
    assertEquals(143, exit.status(), read("log"));
    assertTrue(read("r.html").contains("This report is incomplete:</b> the run was interrupted"));
    assertTrue(read("r.xml").contains("<error message=\"error: this report is incomplete"));
  }

  private String read(String file) throws IOException {
    return Files.readString(work.resolve(file));
  }

  @Test
  void aFailedWriteLeavesTheOldFile() throws IOException {
    String text = ("; " + "x".repeat(70) + "\n").repeat(100) + read("right.ll");
    Files.writeString(work.resolve("f.ll"), text);
    Subprocess.Exit exit = Shell.run(work, "ulimit -f 0; ./soundcheck optimize f.ll -o f.ll");
    assertEquals(2, exit.status(), exit.out());
    assertTrue(exit.out().contains("error: f.ll: "), exit.out());
    assertEquals(text, read("f.ll"));
    assertEquals(List.of(), Project.files(work, ".tmp"));
  }

  @Test
  void standardOutputIsWrittenWhereItStands() throws IOException {
    Shell.run(
        work, "{ echo first; ./soundcheck optimize right.ll -o /dev/stdout; echo last; } >log");
    assertTrue(read("log").matches("(?s)first\ndefine .*}\nlast\n"), read("log"));
  }

  @Test
  void aNamedPipeIsWrittenAndStays() throws IOException {
    String command =
        "mkfifo p; cat p >log & ./soundcheck prove right.ll --junit-xml p; wait; test -p p";
    assertEquals(0, Shell.run(work, command).status());
    assertTrue(read("log").endsWith("</testsuites>\n"));
  }

  @Test
  void aStoppedRunSaysThatItsReportsAreIncomplete() throws IOException {
    opt("[ -e seen ] && { touch ready; exec sleep 600; }; touch seen; cat");
    stopOnceReady("./soundcheck validate --opt ./opt --passes p --jobs 1 right.ll right.ll");
  }

  @Test
  void aStoppedCampaignReportsItsTotalsSoFar() throws IOException {
    opt(
        """
        [ "$1" = --version ] && { echo 'LLVM version 22.0.0'; exit; }
        grep -qs next-unit=1 .soundcheck/counterexamples/.campaigns/* && touch ready
        cat""");
    stopOnceReady("./soundcheck fuzz --opt ./opt --audit --jobs 1");
    assertTrue(read("r.html").contains(">stopped</span> scalar-evolution"), read("r.html"));
  }

  @Test
  void aCampaignsFirstCallsToOptHeedBothLimits() throws IOException {
    String fuzz = "./soundcheck fuzz --opt ./opt --passes p ";
    for (String answer :
        List.of("", "[ \"$1\" = --version ] && { echo 'LLVM version 22'; exit; }")) {
      opt(answer + "\nexec sleep 600");
      Subprocess.Exit byOpt = Shell.run(work, fuzz + "--opt-timeout 0.5");
      assertEquals("soundcheck: error: ./opt was stopped after 0.5 s\n", byOpt.out());
      Subprocess.Exit byRun = Shell.run(work, fuzz + "--opt-timeout 600 --seconds 0.5");
      assertTrue(byRun.out().contains("time ran out before ./opt answered"), byRun.out());
      assertEquals(3, byRun.status());
    }
  }

  @Test
  void serveFirstPrintsItsUrlAndRefusesAPortInUse() throws IOException {
    Subprocess.Exit second =
        Shell.run(
            work,
            """
            ./soundcheck serve --port 0 >log 2>&1 &
            until [ -s log ] || ! kill -0 $!; do sleep 0.05; done
            ./soundcheck serve --port "$(cut -d: -f3 log | tr -d /)"; status=$?
            kill $!; exit $status""");
    assertTrue(read("log").matches("http://127\\.0\\.0\\.1:[0-9]+/\n"), read("log"));
    assertEquals(2, second.status());
    assertTrue(second.out().contains("cannot listen on 127.0.0.1, port "), second.out());
  }
}
