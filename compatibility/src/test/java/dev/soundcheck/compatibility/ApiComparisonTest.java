package dev.soundcheck.compatibility;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plants each sort of break, and each change that docs/api.md allows, in a small library. */
class ApiComparisonTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CLASS_REMOVED | class A {} |
          METHOD_REMOVED | class A { public void f() {} } | class A {}
          METHOD_REMOVED | class A { protected void f() {} } | class A {}
          METHOD_LESS_ACCESSIBLE | class A { public void f() {} } | class A { void f() {} }
          METHOD_RETURN_TYPE_CHANGED | interface A { int f(); } | interface A { long f(); }
          METHOD_NOW_STATIC | class A { public void f() {} } | class A { public static void f() {} }
          FIELD_REMOVED | enum A { X, Y } | enum A { X }
          CONSTRUCTOR_REMOVED | record A(int x) {} | record A(int x, int y) {}
          RECORD_COMPONENTS_CHANGED | record A(int x, int y) {} | record A(int y, int x) {}
          NO_LONGER_VISIBLE | class A {} | class B {} static class A {}
          # Source breaks alone: programs that are already compiled still link.
          METHOD_ADDED_TO_INTERFACE | interface A {} | interface A { void f(); }
          METHOD_NOW_THROWS_CHECKED_EXCEPTION | interface A { void f(); } | interface A { void f() throws Exception; }
          METHOD_RETURN_TYPE_GENERICS_CHANGED | interface A { List<String> f(); } | interface A { List<Long> f(); }
          METHOD_PARAMETER_GENERICS_CHANGED | interface A { void f(List<String> x); } | interface A { void f(List<Long> x); }
          METHOD_NO_LONGER_VARARGS | interface A { void f(int... x); } | interface A { void f(int[] x); }
          # Supertypes
          SUPERTYPE_LOST | class A extends Exception {} | class A {}
          SUPERTYPE_LOST | class A extends IllegalStateException {} | class A extends RuntimeException {}
          SUPERTYPE_LOST | class A implements Cloneable {} | class A {}
          SUPERTYPE_LOST | interface A extends List<String> {} | interface A extends List<Long> {}
          SUPERTYPE_LOST | class A extends lib.internal.Hidden.Copyable {} | class A extends lib.internal.Hidden {}
          CLASS_NOW_CHECKED_EXCEPTION | class A extends RuntimeException {} | class A extends Exception {}
          # Sealing
          CLASS_NOW_NOT_EXTENDABLE | class A {} | final class A {}
          SEALING_CHANGED | interface A { record X() implements A {} } | sealed interface A { record X() implements A {} }
          SEALING_CHANGED | sealed interface A { record X() implements A {} } | interface A { record X() implements A {} }
          SUPERTYPE_LOST | sealed interface A { record X() implements A {} record Y() implements A {} } | sealed interface A { record X() implements A {} record Y() {} }
          METHOD_ADDED_TO_INTERFACE | sealed interface A { non-sealed interface X extends A {} } | sealed interface A { void f(); non-sealed interface X extends A {} }
          # Constants
          CONSTANT_CHANGED | interface A { int N = 8; } | interface A { int N = 9; }
          CONSTANT_CHANGED | interface A { String S = "a"; } | interface A { String S = "b"; }
          """)
  void aBreakIsFound(String sort, String before, String after) throws Exception {
    Set<String> breaks = compare(before, after);
    assertTrue(breaks.stream().anyMatch(line -> line.endsWith(": " + sort)), breaks::toString);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          class A { void f() {} } | class A { public void g() {} }
          class A { A(int x) {} int y; } | class A { A(long x) {} }
          enum A { X } | enum A { Y, X }
          record A(int x) {} | record A(int x, int y) { public A(int x) { this(x, 0); } }
          interface A {} | interface A { default void f() {} }
          sealed interface A { record X() implements A {} } | sealed interface A { record X() implements A {} record Y() implements A {} }
          sealed interface A { record X() implements A {} } | sealed interface A { void f(); record X() implements A { public void f() {} } }
          class A extends lib.internal.Hidden {} | class A extends lib.internal.Hidden.Copyable {}
          class A extends lib.internal.Hidden {} | class A {}
          """)
  void anAllowedChangeIsNoBreak(String before, String after) throws Exception {
    assertEquals(Set.of(), compare(before, after));
  }

  private Set<String> compare(String before, String after) throws Exception {
    ApiComparison comparison = ApiComparison.of(build("before", before), build("after", after));
    assertTrue(comparison.compared().contains("lib.Api$A"), comparison::toString);
    return comparison.breaks();
  }

  /** Returns a folder with one jar, which has {@code type}, unless null, as a public member. */
  private Path build(String version, String type) throws IOException {
    Path root = Files.createDirectory(folder.resolve(version));
    Path api =
        Files.writeString(
            root.resolve("Api.java"),
            "package lib; import java.util.List; public class Api { %s }"
                .formatted(type == null ? "" : "public static " + type));
    Path hidden =
        Files.writeString(
            root.resolve("Hidden.java"),
            "package lib.internal;"
                + " public class Hidden { public static class Copyable implements Cloneable {} }");
    String classes = root.resolve("classes").toString();
    run("javac", "-proc:none", "-cp", classes, "-d", classes, api.toString(), hidden.toString());
    run("jar", "cf", root.resolve("soundcheck-lib.jar").toString(), "-C", classes, ".");
    return root;
  }

  private static void run(String tool, String... arguments) {
    assertEquals(
        0, ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments));
  }
}
