package dev.soundcheck.runner.internal.pipeline;

import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A user's module, made ready for a pipeline to be followed through it. */
final class PipelineInput {
  private static final Pattern UNNAMED_GLOBAL = Pattern.compile("(?m)^(@|define [^@\\n]*@)\\d+\\b");
  private static final Pattern DEFINITION =
      Pattern.compile("(?m)^[ \\t]*(?:define\\b[^@]*)?(@(?:\"[^\"\\n]*\"|[-\\w.$]+))");

  private final Pipeline pipeline;
  private final String file;
  private final Map<String, Integer> lines = new HashMap<>();
  private final List<Supplier<String>> parts = new ArrayList<>();
  private final List<String> functions = new ArrayList<>();
  private final Predicate<String> isWanted;
  private final boolean wantsAll;

  /**
   * Prepares a module.
   *
   * @throws InputException if it has to be rewritten by {@code opt}, which refuses it
   */
  PipelineInput(SourceText source, Pipeline pipeline, NameFilter names) {
    this.pipeline = pipeline;
    this.file = source.name();
    this.isWanted = names::matches;
    this.wantsAll = names.isEmpty();
    String text = source.text();
    for (Matcher defined = DEFINITION.matcher(text); defined.find(); ) {
      String name = ModuleText.nameOf(defined.group(1));
      lines.putIfAbsent(name, source.lineOf(defined.start()));
      if (defined.group().strip().startsWith("define") && names.matches(name)) {
        functions.add(name);
      }
    }
    if (text.length() < ModuleParts.LARGE && !UNNAMED_GLOBAL.matcher(text).find()) {
      parts.add(() -> text);
      return;
    }
    // To delete an unnamed global renumbers the others, after which no two dumps could be compared.
    OptResult printed = pipeline.opt().transform(text, "name-anon-globals");
    if (!printed.succeeded()) {
      throw new InputException(file, printed.problem());
    }
    ModuleText module = new ModuleText(printed.out());
    List<List<String>> split =
        text.length() < ModuleParts.LARGE
            ? List.of()
            : ModuleParts.of(module, pipeline.isOnFunctions());
    if (split.size() < 2) {
      parts.add(module::text);
      return;
    }
    for (List<String> part : split) {
      if (part.stream().map(ModuleText::nameOf).anyMatch(isWanted)) {
        parts.add(() -> ModuleSlice.part(module, part));
      }
    }
  }

  /** Returns how many runs of the pipeline the module needs. */
  int parts() {
    return parts.size();
  }

  boolean hasWantedFunction() {
    return !functions.isEmpty();
  }

  /** Starts the run on one part. */
  Steps follow(int part, PassNames passNames) throws IOException {
    String text = parts.get(part).get();

    return new Steps(
        Dumps.of(pipeline.opt(), pipeline.passes(), text, wantsAll ? List.of() : functions),
        passNames,
        isWanted);
  }

  /** Returns where the user's file defines a name. What a pass has made has no line. */
  Origin origin(String name) {
    return new Origin(file, lines.getOrDefault(name, 0), name);
  }
}
