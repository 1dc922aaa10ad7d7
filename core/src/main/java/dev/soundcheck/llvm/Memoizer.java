package dev.soundcheck.llvm;

import dev.soundcheck.text.InputException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Reads each shared part of a module once, however many functions use it and even if it is bad. */
final class Memoizer<K, V> {
  private final Map<K, V> values = new HashMap<>();
  private final Map<K, InputException> errors = new HashMap<>();

  /** Returns what {@code reader} gives for {@code key}. The reader may ask for other keys. */
  V get(K key, Supplier<V> reader) {
    V value = values.get(key);
    if (value == null) {
      InputException earlier = errors.get(key);
      if (earlier != null) {
        throw earlier;
      }
      try {
        value = reader.get();
      } catch (InputException invalid) {
        errors.put(key, invalid);
        throw invalid;
      }
      values.put(key, value);
    }
    return value;
  }
}
