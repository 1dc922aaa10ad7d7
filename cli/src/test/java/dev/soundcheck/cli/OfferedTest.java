package dev.soundcheck.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Holds the commands and flags to the list in {@code offered.txt}, and keeps internal types out of
 * the supported packages. {@code .ci/compatibility} compares both with the release.
 */
class OfferedTest {
  private static final List<String> LIBRARY =
      List.of("core", "generators", "verify", "counterexamples", "runner", "suites", "server");
  private static final Pattern NOT_FOR_USERS =
      Pattern.compile(
          "\\binternal\\.|picocli\\.|com\\.microsoft\\.|com\\.fasterxml\\.|org\\.apache\\.");

  private static List<Class<?>> types;

  @BeforeAll
  static void findTypes() throws IOException, ClassNotFoundException {
    types = new ArrayList<>();
    for (String module : LIBRARY) {
      Path sources = Project.root().resolve(module).resolve("src/main/java");
      for (Path file : Project.files(sources, ".java")) {
        String name = sources.relativize(file).toString().replace(File.separatorChar, '.');
        if (!name.contains(".internal.") && !name.endsWith("package-info.java")) {
          add(Class.forName(name.replaceFirst("\\.java$", "")));
        }
      }
    }
  }

  private static void add(Class<?> type) {
    if (Modifier.isPublic(type.getModifiers())) {
      types.add(type);
      Arrays.stream(type.getDeclaredClasses()).forEach(OfferedTest::add);
    }
  }

  @Test
  void theCommandsAndFlagsAreThoseListed() throws IOException {
    SortedSet<String> offered = new TreeSet<>();
    Commands.parserFor()
        .getSubcommands()
        .forEach(
            (name, command) ->
                command
                    .getCommandSpec()
                    .optionsMap()
                    .keySet()
                    .forEach(flag -> offered.add("soundcheck " + name + " " + flag)));
    List<String> listed = Files.readAllLines(Project.root().resolve("cli/src/test/offered.txt"));
    assertEquals(
        "", lines(listed, offered), "scripts that use these would break, so put them back");
    assertEquals(
        "", lines(List.copyOf(offered), Set.copyOf(listed)), "hide these, or list them for good");
  }

  @Test
  void noSignatureHasATypeThatUsersMustNotTouch() {
    assertEquals(
        List.of(),
        types.stream()
            .flatMap(OfferedTest::signatures)
            .filter(NOT_FOR_USERS.asPredicate())
            .toList());
  }

  @Test
  void theManualListsTheSupportedPackages() throws IOException {
    assertEquals(
        types.stream()
            .map(type -> type.getPackageName().replace("dev.soundcheck.", ""))
            .distinct()
            .sorted()
            .toList(),
        Pattern.compile("(?m)^\\| `([a-z.]+)` \\|")
            .matcher(Files.readString(Project.root().resolve("docs/api.md")))
            .results()
            .map(found -> found.group(1))
            .sorted()
            .toList());
  }

  private static String lines(List<String> these, Set<String> except) {
    return these.stream()
        .filter(line -> !except.contains(line))
        .map(line -> "\n" + line)
        .collect(Collectors.joining());
  }

  /** A member's text names the class that declares it, which must not be internal either. */
  private static Stream<String> signatures(Class<?> type) {
    return Stream.of(
            Arrays.stream(type.getGenericInterfaces()).map(parent -> type + " is " + parent),
            Arrays.stream(type.getConstructors()).map(Constructor::toGenericString),
            Arrays.stream(type.getFields()).map(Field::toGenericString),
            Arrays.stream(type.getMethods()).map(Method::toGenericString))
        .flatMap(lines -> lines);
  }
}
