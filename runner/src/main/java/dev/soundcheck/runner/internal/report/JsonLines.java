package dev.soundcheck.runner.internal.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.soundcheck.runner.internal.result.Evidence;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Sink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** Writes each result as one JSON object on a line of its own. */
public final class JsonLines implements Sink {
  private final JsonGenerator json;

  /** Makes a sink that writes to {@code out}, and flushes it after each line. */
  public JsonLines(Writer out) {
    try {
      json = new JsonFactory().setRootValueSeparator(null).createGenerator(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void accept(Item item) {
    Map<String, Object> object = new LinkedHashMap<>();
    object.put("file", item.origin().file());
    object.put("line", item.origin().line());
    object.put("name", item.origin().name());
    putUnlessEmpty(object, "claim", item.claim());
    object.put("verdict", item.verdict().toString());
    object.put("seconds", BigDecimal.valueOf(Math.round(item.seconds() * 10_000), 4));
    object.put("engine", item.engine());
    putUnlessEmpty(object, "reason", item.reason());
    if (!item.details().isEmpty()) {
      object.put("details", item.details());
    }
    if (!item.notes().isEmpty()) {
      object.put("notes", item.notes());
    }
    if (item.evidence().isPresent()) {
      Evidence evidence = item.evidence().get();
      Map<String, Object> counterexample = new LinkedHashMap<>();
      counterexample.put("text", evidence.text());
      counterexample.put("instructions", evidence.instructions());
      counterexample.put("inputs", evidence.inputs());
      putUnlessEmpty(counterexample, "path", evidence.storedAt());
      object.put("counterexample", counterexample);
    }
    if (!item.coverage().isEmpty()) {
      object.put("coverage", item.coverage());
    }
    object.putAll(item.fields());
    write(object);
  }

  /**
   * Writes an object that is no verdict, with values as {@link
   * dev.soundcheck.runner.internal.result.Item.Builder#field} takes them.
   */
  public void write(Map<String, ?> object) {
    try {
      value(object);
      json.writeRaw('\n');
      json.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void putUnlessEmpty(Map<String, Object> object, String name, String value) {
    if (!value.isEmpty()) {
      object.put(name, value);
    }
  }

  private void value(Object value) throws IOException {
    if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName(entry.getKey().toString());
        value(entry.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof Collection<?> list) {
      json.writeStartArray();
      for (Object element : list) {
        value(element);
      }
      json.writeEndArray();
    } else if (value instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (value instanceof Double number) {
      json.writeNumber(number);
    } else if (value instanceof Number number) {
      json.writeNumber(number.toString());
    } else {
      json.writeString(value.toString());
    }
  }
}
