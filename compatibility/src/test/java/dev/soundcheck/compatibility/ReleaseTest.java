package dev.soundcheck.compatibility;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * This checkout against the release. The properties {@code released} and {@code current} name two
 * checkouts, each built with {@code -Dquick}. Every promise is read from the release's files, so no
 * edit of this checkout can withdraw one.
 */
class ReleaseTest {
  private static final String COMMANDS = "cli/src/test/offered.txt";

  private final Path released = checkout("released");
  private final Path current = checkout("current");

  @Test
  void noSupportedTypeBreaksAProgram() throws IOException, ReflectiveOperationException {
    ApiComparison comparison = ApiComparison.of(jars(released), jars(current));
    assertEquals(
        Pattern.compile("(?m)^\\| `([a-z.]+)` \\|")
            .matcher(Files.readString(released.resolve("docs/api.md")))
            .results()
            .map(row -> "dev.soundcheck." + row.group(1))
            .sorted()
            .toList(),
        comparison.compared().stream()
            .map(type -> type.substring(0, type.lastIndexOf('.')))
            .distinct()
            .sorted()
            .toList(),
        "the packages that were compared");
    assertEquals("", String.join("\n", comparison.breaks()));
  }

  /** OfferedTest holds the command line to this checkout's list. */
  @Test
  void everyReleasedCommandAndFlagIsStillListed() throws IOException {
    List<String> promised =
        Files.readAllLines(released.resolve(COMMANDS)).stream()
            .filter(line -> line.startsWith("soundcheck "))
            .toList();
    List<String> listed = Files.readAllLines(current.resolve(COMMANDS));
    assertFalse(promised.isEmpty());
    assertEquals(List.of(), promised.stream().filter(line -> !listed.contains(line)).toList());
  }

  private static Path checkout(String property) {
    return Path.of(Objects.requireNonNull(System.getProperty(property), "run .ci/compatibility"));
  }

  private static Path jars(Path checkout) throws IOException {
    try (DirectoryStream<Path> versions =
        Files.newDirectoryStream(checkout.resolve("cli/target/quick/dist"))) {
      return versions.iterator().next().resolve("lib");
    }
  }
}
