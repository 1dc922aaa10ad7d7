package dev.soundcheck.compatibility;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.AccessModifier;
import japicmp.model.JApiBehavior;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiCompatibilityChangeType;
import japicmp.model.JApiHasAccessModifier;
import japicmp.model.JApiMethod;
import japicmp.model.JApiParameter;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the changes to the supported packages that would break a program, whether it is compiled
 * again or only linked again. japicmp finds most. Reflection adds supertypes at any distance,
 * sealing, the values of constants and the order of a record's components.
 *
 * @param compared the names of the release's supported types
 * @param breaks one line for each break
 */
record ApiComparison(SortedSet<String> compared, SortedSet<String> breaks) {
  /** These break only a program that implements the type, which sealing rules out. */
  private static final Set<JApiCompatibilityChangeType> NEW_ABSTRACT_METHOD =
      EnumSet.of(
          JApiCompatibilityChangeType.METHOD_ADDED_TO_INTERFACE,
          JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE);

  /** Compares two folders, each with soundcheck's jars and the libraries that they need. */
  static ApiComparison of(Path released, Path current)
      throws IOException, ReflectiveOperationException {
    List<Path> oldJars = jars(released);
    List<Path> newJars = jars(current);
    JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
    options.setAccessModifier(AccessModifier.PROTECTED);
    options.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
    options.setOldClassPath(oldJars.stream().map(Path::toString).toList());
    options.setNewClassPath(newJars.stream().map(Path::toString).toList());

    ApiComparison comparison = new ApiComparison(new TreeSet<>(), new TreeSet<>());
    try (URLClassLoader before = loader(oldJars);
        URLClassLoader after = loader(newJars)) {
      for (JApiClass type :
          new JarArchiveComparator(options).compare(libraries(oldJars), libraries(newJars))) {
        String name = type.getFullyQualifiedName();
        if (type.getOldClass().isPresent() && isSupported(before.loadClass(name))) {
          comparison.compared.add(name);
          Class<?> old = before.loadClass(name);
          comparison.addFindingsOfJapicmp(type, old);
          if (type.getNewClass().isPresent()) {
            comparison.addFindingsOfReflection(old, after.loadClass(name));
          }
        }
      }
    }
    return comparison;
  }

  private void addFindingsOfJapicmp(JApiClass type, Class<?> old) {
    add(old, "", type);
    // Programs cannot name an internal superclass, so only what it brings with it must stay.
    if (old.getSuperclass() == null || isSupported(old.getSuperclass())) {
      add(old, "", type.getSuperclass());
    }
    offered(type.getConstructors()).forEach(constructor -> addWithParameters(old, constructor));
    for (JApiMethod method : offered(type.getMethods())) {
      addWithParameters(old, method);
      add(old, signature(method), method.getReturnType());
    }
    offered(type.getFields()).forEach(field -> add(old, "." + field.getName(), field));
  }

  /** Keeps the members that are new, or that a program could use in the release. */
  private static <T extends JApiHasAccessModifier> List<T> offered(List<T> members) {
    return members.stream()
        .filter(
            member ->
                member.getAccessModifier().getOldModifier().orElse(AccessModifier.PUBLIC).getLevel()
                    >= AccessModifier.PROTECTED.getLevel())
        .toList();
  }

  private void addWithParameters(Class<?> owner, JApiBehavior member) {
    add(owner, signature(member), member);
    member.getParameters().forEach(parameter -> add(owner, signature(member), parameter));
  }

  private void add(Class<?> owner, String member, JApiCompatibility element) {
    for (JApiCompatibilityChange change : element.getCompatibilityChanges()) {
      boolean harmless =
          (change.isBinaryCompatible() && change.isSourceCompatible())
              || (NEW_ABSTRACT_METHOD.contains(change.getType()) && isClosed(owner));
      if (!harmless) {
        breaks.add(owner.getName() + member + ": " + change.getType());
      }
    }
  }

  private void addFindingsOfReflection(Class<?> old, Class<?> now) throws IllegalAccessException {
    String name = old.getName();
    if (!supertypes(now).containsAll(supertypes(old))) {
      breaks.add(name + ": SUPERTYPE_LOST");
    }
    if (old.isSealed() != now.isSealed() && !old.isEnum()) {
      breaks.add(name + ": SEALING_CHANGED");
    }
    if (!isVisible(now)) {
      breaks.add(name + ": NO_LONGER_VISIBLE");
    }
    if (old.isRecord()
        && !(now.isRecord()
            && components(old)
                .equals(components(now).stream().filter(components(old)::contains).toList()))) {
      breaks.add(name + ": RECORD_COMPONENTS_CHANGED");
    }
    // The compiler copies a constant into each program that uses it.
    for (Field was : constants(old)) {
      for (Field is : constants(now)) {
        if (was.getName().equals(is.getName()) && !was.get(null).equals(is.get(null))) {
          breaks.add(name + "." + was.getName() + ": CONSTANT_CHANGED");
        }
      }
    }
  }

  private static boolean isSupported(Class<?> type) {
    return isVisible(type) && !type.getName().contains(".internal.");
  }

  private static boolean isVisible(Class<?> type) {
    return (type.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
        && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
  }

  /** Returns whether no program can declare a subtype. */
  private static boolean isClosed(Class<?> type) {
    return Modifier.isFinal(type.getModifiers())
        || (type.isSealed()
            && Arrays.stream(type.getPermittedSubclasses()).allMatch(ApiComparison::isClosed));
  }

  /** Returns the type's supported supertypes, each by name and, if generic, with its arguments. */
  private static Set<String> supertypes(Class<?> type) {
    List<Class<?>> parents = new ArrayList<>(List.of(type.getInterfaces()));
    List<Type> generic = new ArrayList<>(List.of(type.getGenericInterfaces()));
    if (type.getSuperclass() != null) {
      parents.add(type.getSuperclass());
      generic.add(type.getGenericSuperclass());
    }
    Set<String> names = new HashSet<>();
    for (int i = 0; i < parents.size(); i++) {
      if (isSupported(parents.get(i))) {
        names.add(generic.get(i).getTypeName());
      }
      names.addAll(supertypes(parents.get(i)));
    }
    return names;
  }

  private static List<String> components(Class<?> type) {
    return Arrays.stream(type.getRecordComponents()).map(RecordComponent::getName).toList();
  }

  private static List<Field> constants(Class<?> type) {
    return Arrays.stream(type.getFields())
        .filter(field -> Modifier.isStatic(field.getModifiers()))
        .filter(field -> field.getType().isPrimitive() || field.getType() == String.class)
        .filter(Field::trySetAccessible)
        .toList();
  }

  private static String signature(JApiBehavior member) {
    return member.getParameters().stream()
        .map(JApiParameter::getType)
        .collect(Collectors.joining(", ", "." + member.getName() + "(", ")"));
  }

  private static List<Path> jars(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
    }
  }

  /** Leaves out other projects' jars, and {@code soundcheck.jar}, which is the command line. */
  private static List<JApiCmpArchive> libraries(List<Path> jars) {
    return jars.stream()
        .filter(jar -> jar.getFileName().toString().startsWith("soundcheck-"))
        .map(jar -> new JApiCmpArchive(jar.toFile(), "0"))
        .toList();
  }

  private static URLClassLoader loader(List<Path> jars) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path jar : jars) {
      urls.add(jar.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }
}
