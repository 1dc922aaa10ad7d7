package dev.soundcheck.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
  private static final String PAIR =
      """
      define i1 @"src é\\1B[2J"() {
        ret i1 true
      }
      define i1 @"tgt é\\1B[2J"() {
        ret i1 true
      }
      """;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  private int run(OutputStream stream, boolean isTerminal, String... arguments) {
    InputStream in = new ByteArrayInputStream(PAIR.getBytes(UTF_8));
    return Main.run(new Terminal(in, stream, err, isTerminal, isTerminal), arguments);
  }

  static Set<String> commands() {
    return Commands.parserFor().getSubcommands().keySet();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void eachCommandsHelpHasAnExample(String command) {
    assertEquals(0, run(out, false, command, "--help"));
    String help = out.toString(UTF_8);
    assertTrue(
        help.matches(
            "(?s)Usage: soundcheck " + command + ".*Examples?:\n.*soundcheck " + command + ".*"),
        help);
  }

  @Test
  void aChosenCommandIsTheOnlyOneBuilt() {
    assertEquals(Set.of("run"), Commands.parserFor("run", "a.ll").getSubcommands().keySet());
  }

  @Test
  void noCommandIsBadUsage() {
    assertEquals(2, run(out, false));
    assertEquals("", out.toString(UTF_8));
    assertTrue(err.toString(UTF_8).startsWith("Usage: soundcheck"));
  }

  @Test
  void completionKnowsEveryCommand() {
    assertEquals(0, run(out, false, "completion"));
    for (String command : commands()) {
      assertTrue(out.toString(UTF_8).contains("_picocli_soundcheck_" + command + "()"), command);
    }
    assertTrue(out.toString(UTF_8).contains("\"auto\" \"z3\""));
  }

  @Test
  void onlyOurOwnColourReachesATerminal() {
    assertEquals(0, run(out, true, "prove", "-"));
    assertEquals("\033[32mproved\033[0m  src é\\1B[2J  (-:1)\n", out.toString(UTF_8));
  }

  @Test
  void aPipeGetsNoColourAndNoProgress() {
    assertEquals(0, run(out, false, "prove", "-"));
    assertEquals("proved  src é\\1B[2J  (-:1)\n", out.toString(UTF_8));
    assertEquals("", err.toString(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "json"})
  void outputThatIsLostIsNoSuccess(String format) {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw new IOException("No space left on device");
          }

          @Override
          public void write(byte[] bytes, int from, int count) throws IOException {
            write(0);
          }
        };
    assertEquals(2, run(full, false, "prove", "-", "--format", format));
    assertEquals(
        "soundcheck: error: cannot write the output: No space left on device\n",
        err.toString(UTF_8));
  }

  @Test
  void aFileWhoseNameWasNotDecodedSaysSo() {
    assumeTrue("UTF-8".equals(System.getProperty("sun.jnu.encoding")));
    assertEquals(2, run(out, false, "prove", "caf\ufffd.ll"));
    assertEquals(
        "caf\ufffd.ll: error: this file's name is not UTF-8; rename it\n", err.toString(UTF_8));
  }

  @Test
  void theBarShowsTheFractionOrElseJustTheTime() {
    assertEquals(
        "[######------------------] 25%  1:05  3 proved", ProgressBar.line(0.25, 65, "3 proved"));
    assertEquals("0:10  9 cases", ProgressBar.line(-1, 10, "9 cases"));
  }

  @Test
  void aFaultOutranksTheRestAndCarriesItsStack() {
    InputStream broken =
        new InputStream() {
          @Override
          public int read() {
            throw new IllegalStateException("broken");
          }

          @Override
          public int read(byte[] bytes, int from, int count) {
            return read();
          }
        };
    Terminal terminal = new Terminal(broken, out, err, false, false);
    assertEquals(4, Main.run(terminal, "prove", "-", "absent.ll", "--format", "json"));
    String json = out.toString(UTF_8);
    assertTrue(
        json.matches("(?s).*\"verdict\":\"error\".*\"fault\":\\[\"java.lang.IllegalState.*"), json);
  }
}
