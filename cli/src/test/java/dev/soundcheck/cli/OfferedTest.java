package dev.soundcheck.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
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
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Holds the supported classes, commands and flags to the list in {@code offered.txt}. A line may be
 * added to that list, and is then a promise; none may be changed or removed.
 */
class OfferedTest {
  private static final List<String> LIBRARY =
      List.of("core", "generators", "verify", "counterexamples", "runner", "suites");
  private static final Set<String> OF_EVERY_OBJECT = Set.of("equals", "hashCode", "toString");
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
  void whatIsOfferedIsWhatIsListed() throws IOException {
    SortedSet<String> offered = new TreeSet<>();
    for (Class<?> type : types) {
      signatures(type).forEach(line -> offered.add(shortName(type) + " " + abridged(line)));
    }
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
        "", lines(listed, offered), "programs that use these would break, so put them back");
    assertEquals(
        "", lines(List.copyOf(offered), Set.copyOf(listed)), "hide these, or list them for good");
  }

  @Test
  void noSignatureHasATypeThatUsersMustNotTouch() {
    assertEquals(
        List.of(),
        types.stream()
            .flatMap(type -> signatures(type).stream().map(line -> shortName(type) + " " + line))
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

  private static List<String> signatures(Class<?> type) {
    List<String> lines = new ArrayList<>();
    lines.add(type.isInterface() ? "interface" : type.isEnum() ? "enum" : "class");
    for (Type parent : type.getGenericInterfaces()) {
      lines.add("is " + parent.getTypeName());
    }
    for (Constructor<?> constructor : type.getConstructors()) {
      lines.add("new" + list(constructor.getGenericParameterTypes()));
    }
    for (Field field : type.getDeclaredFields()) {
      if (Modifier.isPublic(field.getModifiers())) {
        String of = field.isEnumConstant() ? "" : ": " + field.getGenericType().getTypeName();
        lines.add(field.getName() + of);
      }
    }
    for (Method method : type.getMethods()) {
      boolean ours = method.getDeclaringClass().getName().startsWith("dev.soundcheck.");
      boolean implied =
          OF_EVERY_OBJECT.contains(method.getName())
              || (type.isEnum() && method.getName().matches("values|valueOf"));
      if (ours && !implied && !method.isSynthetic()) {
        lines.add(signature(method));
      }
    }
    return lines;
  }

  /** A new abstract method breaks those who implement its interface, unless that is sealed. */
  private static String signature(Method method) {
    int shown = method.getDeclaringClass().isSealed() ? 0 : Modifier.ABSTRACT;
    String modifiers = Modifier.toString(method.getModifiers() & (shown | Modifier.STATIC));
    Type[] thrown = method.getGenericExceptionTypes();
    return (modifiers + " " + method.getName()).strip()
        + list(method.getGenericParameterTypes())
        + ": "
        + method.getGenericReturnType().getTypeName()
        + (thrown.length == 0 ? "" : " throws" + list(thrown));
  }

  private static String list(Type[] parts) {
    return Arrays.stream(parts).map(Type::getTypeName).collect(Collectors.joining(", ", "(", ")"));
  }

  private static String shortName(Class<?> type) {
    return type.getCanonicalName().replace("dev.soundcheck.", "");
  }

  private static String abridged(String signature) {
    return signature.replaceAll("\\b([a-z]+\\.)+(?=[A-Z])", "").replace('$', '.');
  }
}
