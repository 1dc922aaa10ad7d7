package dev.soundcheck.verify.internal.engine;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What is known of formulas, by their {@link Portfolio#shape}.
 *
 * @param refuted those found unsatisfiable, each with the engine that found it so
 * @param overflowed those whose BDD outgrew the small budget
 */
record ShapeCache(Map<String, String> refuted, Set<String> overflowed) {
  ShapeCache() {
    this(new ConcurrentHashMap<>(), ConcurrentHashMap.newKeySet());
  }
}
