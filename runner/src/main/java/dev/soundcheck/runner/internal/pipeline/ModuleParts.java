package dev.soundcheck.runner.internal.pipeline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Splits a large module into parts that a pipeline treats as it would treat them in the whole. Each
 * dump is of a whole module, so without this the cost of a step would grow with the module.
 *
 * <p>Functions stay together if one refers to the other or both to one variable, unless every pass
 * sees a single function at a time.
 */
final class ModuleParts {
  /** A smaller module is not split. */
  static final int LARGE = 2 << 20;

  private static final int PART_BYTES = 96 << 10;

  private final ModuleText module;
  private final Map<String, String> leaders = new HashMap<>();

  private ModuleParts(ModuleText module) {
    this.module = module;
  }

  /** Returns for each part the functions and variables that it defines. */
  static List<List<String>> of(ModuleText module, boolean isFunctionPipeline) {
    ModuleParts parts = new ModuleParts(module);
    List<String> all = new ArrayList<>(module.functions());
    if (!isFunctionPipeline) {
      all.addAll(module.variables());
      all.forEach(parts::joinWithReferences);
    }
    Map<String, List<String>> components = new LinkedHashMap<>();
    for (String each : all) {
      components.computeIfAbsent(parts.leader(each), leader -> new ArrayList<>()).add(each);
    }
    List<List<String>> packed = new ArrayList<>();
    long size = PART_BYTES;
    for (List<String> component : components.values()) {
      long length = component.stream().mapToLong(module::length).sum();
      if (size + length > PART_BYTES) {
        packed.add(new ArrayList<>());
        size = 0;
      }
      packed.get(packed.size() - 1).addAll(component);
      size += length;
    }
    return packed;
  }

  private void joinWithReferences(String user) {
    References.rewrite(
        module.entity(user),
        module::isDebugNode,
        reference -> {
          if (reference.startsWith("@") && isDefined(reference)) {
            leaders.put(leader(reference), leader(user));
          }
          return reference;
        });
  }

  private boolean isDefined(String global) {
    return module.has(global)
        && !module.header(global).startsWith("declare ")
        && !module.header(global).startsWith(global + " = external ");
  }

  /** Finds the representative of a component, by union-find with path halving. */
  private String leader(String member) {
    String current = member;
    while (!leaders.getOrDefault(current, current).equals(current)) {
      String parent = leaders.getOrDefault(current, current);
      String grandparent = leaders.getOrDefault(parent, parent);
      leaders.put(current, grandparent);
      current = grandparent;
    }
    return current;
  }
}
