package dev.soundcheck.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the compiled classes to the project's shape. */
class ArchitectureTest {
  private static final List<String> ORDER =
      List.of(
          "core", "generators", "verify", "counterexamples", "runner", "suites", "server", "cli");

  /** A reference from one of our classes to any class. */
  private record Use(String from, String to) {
    @Override
    public String toString() {
      return from + " -> " + to;
    }
  }

  private static Map<String, String> moduleOfClass;
  private static List<Use> uses;

  @BeforeAll
  static void readClasses() throws IOException {
    moduleOfClass = new TreeMap<>();
    for (String module : ORDER) {
      Path sources = Project.root().resolve(module).resolve("src/main/java");
      for (Path file : Project.files(sources, ".java")) {
        String name = sources.relativize(file).toString().replaceFirst("\\.java$", "");
        moduleOfClass.put(name.replace(File.separatorChar, '.'), module);
      }
    }
    List<String> arguments = new ArrayList<>(List.of("-verbose:class", "-filter:package"));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path path = Path.of(entry);
      if (Files.isDirectory(path.resolve("dev/soundcheck"))
          || (entry.endsWith(".jar") && path.getFileName().toString().startsWith("soundcheck-"))) {
        arguments.add(entry);
      }
    }
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    ToolProvider jdeps = ToolProvider.findFirst("jdeps").orElseThrow();
    assertEquals(0, jdeps.run(out, out, arguments.toArray(String[]::new)), text::toString);
    uses =
        Pattern.compile("(?m)^ +([\\w.]+)\\S* +-> +([\\w.]+)")
            .matcher(text.toString())
            .results()
            .map(found -> new Use(found.group(1), found.group(2)))
            .filter(use -> moduleOfClass.containsKey(use.from()))
            .distinct()
            .toList();
    for (String module : List.of("core", "verify", "runner", "cli")) {
      assertTrue(uses.stream().anyMatch(use -> module(use.from()).equals(module)), module);
    }
  }

  private static String module(String className) {
    return moduleOfClass.getOrDefault(className, "");
  }

  private static String packageOf(String className) {
    return className.substring(0, Math.max(0, className.lastIndexOf('.')));
  }

  @Test
  void aModuleUsesOnlyThoseAboveIt() {
    assertEquals(
        List.of(),
        uses.stream()
            .filter(use -> ORDER.indexOf(module(use.to())) > ORDER.indexOf(module(use.from())))
            .toList());
  }

  @Test
  void provingAFoldNeedsNoGenerator() {
    Set<String> proving = Set.of("verify", "counterexamples", "runner", "server");
    assertEquals(
        List.of(),
        uses.stream()
            .filter(u -> proving.contains(module(u.from())) && module(u.to()).equals("generators"))
            .toList());
  }

  /** {@code SourceText.read} is offered by core, so the one call that decodes text is there. */
  @Test
  void coreUsesNoLibraryButToDecodeText() {
    assertEquals(
        List.of(
            new Use(
                "dev.soundcheck.text.SourceText", "org.mozilla.universalchardet.ReaderFactory")),
        uses.stream()
            .filter(use -> module(use.from()).equals("core") && !module(use.to()).equals("core"))
            .filter(use -> !use.to().matches("(java|org\\.jspecify)\\..*"))
            .toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "com.microsoft.z3.",
        "com.sun.net.httpserver.",
        "picocli.",
        "com.fasterxml.jackson.",
        "org.mozilla.universalchardet."
      })
  void onePackageUsesTheLibrary(String library) {
    Set<String> users =
        uses.stream()
            .filter(use -> use.to().startsWith(library))
            .map(use -> packageOf(use.from()))
            .collect(Collectors.toCollection(TreeSet::new));
    assertEquals(1, users.size(), users.toString());
  }

  @Test
  void eachPackageIsInOneModuleAndIsDescribed() {
    assertEquals(
        List.of(),
        moduleOfClass.keySet().stream()
            .filter(name -> !module(packageOf(name) + ".package-info").equals(module(name)))
            .toList());
  }

  @Test
  void packagesFormNoCycle() {
    Map<String, Map<String, Use>> graph = new TreeMap<>();
    for (Use use : uses) {
      graph
          .computeIfAbsent(packageOf(use.from()), from -> new TreeMap<>())
          .putIfAbsent(packageOf(use.to()), use);
    }
    Set<String> visited = new HashSet<>();
    for (String start : graph.keySet()) {
      visit(start, graph, visited, new ArrayList<>());
    }
  }

  private static void visit(
      String at, Map<String, Map<String, Use>> graph, Set<String> visited, List<Use> path) {
    int earlier = path.stream().map(use -> packageOf(use.from())).toList().indexOf(at);
    assertTrue(earlier < 0, () -> "a cycle of packages: " + path.subList(earlier, path.size()));
    if (visited.add(at)) {
      for (Use use : graph.getOrDefault(at, Map.of()).values()) {
        path.add(use);
        visit(packageOf(use.to()), graph, visited, path);
        path.remove(path.size() - 1);
      }
    }
  }
}
