package dev.soundcheck.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainProveTest {
  private static final List<String> WORDS =
      List.of(
          "a.ll",
          "b c",
          "-",
          "@x",
          "",
          "prove",
          "run",
          "--",
          "-h",
          "--disable-undef-input",
          "--format",
          "json",
          "text",
          "--timeout",
          "07",
          "1.5",
          "-3",
          "--format=json",
          "--timeout=2.0",
          "--timeout=",
          "--jobs=2",
          "--jobs=1.5",
          "--jobs");

  private static List<Object> meaning(ProveCommand command) {
    return List.of(
        command.paths,
        command.help,
        command.checking.disableUndef,
        command.checking.timeout,
        command.checking.jobs,
        command.output.isJson());
  }

  @Test
  void whatItReadsPicocliReadsAlike() {
    Random random = new Random(1);
    for (int read = 0; read < 150; ) {
      List<String> line = new ArrayList<>(List.of("prove"));
      for (int i = random.nextInt(5); i > 0; i--) {
        line.add(WORDS.get(random.nextInt(WORDS.size())));
        if (random.nextInt(4) == 0) {
          line.addAll(
              random.nextBoolean() ? List.of("--format", "json") : List.of("--timeout", "07"));
        }
      }
      String[] arguments = line.toArray(String[]::new);
      Optional<ProveCommand> plain = PlainProve.parse(arguments);
      if (plain.isPresent()) {
        Object full =
            Commands.parserFor(arguments)
                .parseArgs(arguments)
                .subcommand()
                .commandSpec()
                .userObject();
        assertEquals(meaning((ProveCommand) full), meaning(plain.get()), line.toString());
        read++;
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"prove", "run a.ll", "prove a --timeout", "prove a --format xml", "prove a -h"})
  void theRestIsLeftToPicocli(String line) {
    assertEquals(Optional.empty(), PlainProve.parse(line.split(" ", -1)));
  }
}
