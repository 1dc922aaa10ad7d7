package dev.soundcheck.cli;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the {@code console} blocks of the manual, and the golden pages, which have the same form.
 * Commands that the manual shows without their output are run too. Each page starts in a new folder
 * that holds a copy of its inputs. Nothing refreshes the expected output: the page's author writes
 * it.
 */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the pages are written for a Unix shell")
class PagesTest {
  private static final Path ROOT = Project.root();
  private static final Path GOLDEN = ROOT.resolve("cli/src/test/golden");
  private static final Pattern OPT = Pattern.compile("--opt[ =](opt-[0-9]+)");

  /** A call in running text, or a line of an {@code sh} block without its comment. */
  private static final Pattern MENTION =
      Pattern.compile(
          "(?m)(?<=`)(\\./soundcheck |soundcheck --)[^`]*(?=`)|^(\\./soundcheck |source <\\(soundcheck )[^#\\n]*");

  /** A word in capitals, such as {@code FILE}, which the reader must replace. */
  private static final Pattern PLACEHOLDER = Pattern.compile("\\b[A-Z]{2,}\\b");

  @TempDir Path folder;

  static Stream<String> manual() throws IOException {
    return pages(
        Stream.concat(
            Stream.of(ROOT.resolve("README.md")).filter(Files::exists),
            Project.files(ROOT.resolve("docs"), ".md").stream()));
  }

  static Stream<String> golden() throws IOException {
    return pages(Project.files(GOLDEN, ".md").stream());
  }

  private static Stream<String> pages(Stream<Path> files) {
    return files.map(file -> ROOT.relativize(file).toString());
  }

  @ParameterizedTest
  @MethodSource("manual")
  void theManualShowsRealOutput(String page) throws IOException {
    check(page, ROOT.resolve("examples"));
  }

  static Stream<String> mentioned() throws IOException {
    Set<String> mentioned = new LinkedHashSet<>();
    Set<String> shownWithOutput = new HashSet<>();
    for (String page : manual().toList()) {
      String text = Files.readString(ROOT.resolve(page));
      MENTION
          .matcher(text)
          .results()
          .forEach(
              found -> mentioned.add(found.group().replace('\n', ' ').replace("\\|", "|").strip()));
      Transcript.in(text.lines().toList()).forEach(each -> shownWithOutput.add(each.command()));
    }
    mentioned.removeAll(shownWithOutput);
    mentioned.remove("./soundcheck serve"); // It never ends, so ProcessTest runs it.
    return mentioned.stream().filter(command -> !PLACEHOLDER.matcher(command).find());
  }

  @ParameterizedTest
  @MethodSource("mentioned")
  @Tag("slow")
  void aCommandShownWithoutItsOutputRuns(String command) throws IOException {
    assumeTrue(missingOpt(command).isEmpty(), "its opt is not installed");
    assumeTrue(
        !command.equals("./soundcheck suite") || Boolean.getBoolean("pages.slow"),
        "every suite at full size takes minutes; -Pthorough runs it");
    Subprocess.Exit exit =
        Shell.run(prepare(ROOT.resolve("examples")), "set -o pipefail; " + command);
    assertTrue(Set.of(0, 1, 3).contains(exit.status()), exit.toString());
    assertFalse(
        exit.out().contains(": error: ") || exit.out().contains("has no effect"), exit.out());
  }

  @ParameterizedTest
  @MethodSource("golden")
  void commandsPrintTheirGoldenOutput(String page) throws IOException {
    check(page, GOLDEN.resolve("in"));
  }

  /**
   * Every name in the tables of JSON fields must be a key, or a value, on the page that pins them.
   */
  @Test
  void eachDocumentedJsonFieldIsPinned() throws IOException {
    String manual = Files.readString(ROOT.resolve("docs/proving.md"));
    String tables =
        manual.substring(manual.indexOf("| Field | Content |"), manual.indexOf("## Reports"));
    String pinned =
        Files.readString(GOLDEN.resolve("json.md"))
            + Files.readString(GOLDEN.resolve("hunting.md"));
    Set<String> names = new TreeSet<>();
    Pattern.compile("`([a-z][a-z_-]*)`")
        .matcher(tables)
        .results()
        .forEach(name -> names.add(name.group(1)));
    assertTrue(names.size() > 40, names.toString());
    names.removeAll(Commands.parserFor().getSubcommands().keySet());
    names.removeIf(name -> pinned.contains('"' + name + '"'));
    // No command line causes a fault, so MainTest pins that field. The others are words of the
    // text.
    assertEquals(Set.of("fault", "define"), names);
  }

  @ParameterizedTest
  @CsvSource({
    "a/b, a/b, true", "a, a/b, false", "a/b, a, false", "a/.../d, a/b/c/d, true",
    "a/.../d, a/d, true", "a/.../d, a/d/e, false", "x ... z, x y z, true", "x ... z, x y/z z, false"
  })
  void elisionsMatchOnlyWhatTheyStandFor(String shown, String output, boolean matches) {
    Transcript transcript = new Transcript(1, "", List.of(shown.split("/", -1)));
    assertEquals(matches, transcript.matches(output.replace('/', '\n')));
  }

  private void check(String page, Path inputs) throws IOException {
    List<Transcript> transcripts = Transcript.in(Files.readAllLines(ROOT.resolve(page)));
    assumeTrue(page.contains(System.getProperty("page", "")), "-Dpage names another page");
    if (transcripts.isEmpty()) {
      return;
    }
    Path outputs = run(ROOT.resolve(page), inputs);
    List<Executable> checks = new ArrayList<>();
    String missing = "";
    for (Transcript transcript : transcripts) {
      // Later commands may need what this one would have made.
      missing = missingOpt(transcript.command());
      if (!missing.isEmpty()) {
        break;
      }
      String output = Files.readString(outputs.resolve(transcript.line() + ".out"));
      String place = page + ":" + transcript.line() + ": $ " + transcript.command();
      checks.add(() -> assertTrue(transcript.matches(output), place + "\nprinted\n" + output));
    }
    assertAll(checks);
    assumeTrue(missing.isEmpty(), "the rest of " + page + " needs " + missing);
  }

  private static String missingOpt(String command) {
    Matcher opt = OPT.matcher(command);
    return opt.find() && !new Opt(opt.group(1)).run("", List.of("--version")).succeeded()
        ? opt.group(1)
        : "";
  }

  /** Returns a new folder that holds the launcher, and a copy of {@code inputs}. */
  private Path prepare(Path inputs) throws IOException {
    Path work = Files.createDirectory(folder.resolve("work"));
    for (Path file : Project.files(inputs, "")) {
      String name = inputs.getParent().relativize(file).toString().replace('\\', '/');
      if (!name.contains("/target/") && !name.contains("/.soundcheck/")) {
        Files.createDirectories(work.resolve(name).getParent());
        Files.copy(file, work.resolve(name));
      }
    }
    Shell.install(folder.resolve("home"), work);
    return work;
  }

  private Path run(Path page, Path inputs) throws IOException {
    Path work = prepare(inputs);
    ProcessBuilder shell =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xss64m",
            "-cp",
            System.getProperty("java.class.path"),
            PageShell.class.getName(),
            page.toString(),
            folder.toString());
    Subprocess.Exit exit =
        Subprocess.run(shell.directory(work.toFile()), "", Duration.ofMinutes(10), 1 << 20);
    assertEquals(0, exit.status(), exit.toString());
    return folder;
  }
}
