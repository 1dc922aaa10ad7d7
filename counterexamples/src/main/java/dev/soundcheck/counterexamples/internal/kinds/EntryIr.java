package dev.soundcheck.counterexamples.internal.kinds;

import dev.soundcheck.counterexamples.internal.format.Document;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.text.internal.Names;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the IR of an entry. */
final class EntryIr {
  private static final Pattern SYSTEM_FUNCTION = Pattern.compile("@(fls|ffsl)l?l?\\(");
  private static final String WHOLE_C_LIBRARY = "\ntarget triple = \"x86_64-unknown-freebsd\"\n";

  private EntryIr() {}

  /**
   * Returns the body. An entry marks each ordinary call of a C function's name as {@code
   * nobuiltin}, so an entry that names no target is read for a target that has every C function.
   */
  static IrModule module(Document entry) {
    IrModule module = IrReader.readPrinted(entry.source());
    String text = entry.source().text();
    return SYSTEM_FUNCTION.matcher(text).find()
            && module.functions().stream()
                .anyMatch(function -> !function.doubts().isEmpty() && function.triple().isEmpty())
        ? IrReader.readPrinted(SourceText.of(text + WHOLE_C_LIBRARY, entry.source().name()))
        : module;
  }

  /** Returns the {@code count} functions that the body must define, in order. */
  static List<IrFunction> functions(Document entry, int count) {
    List<IrModule.Definition> definitions = module(entry).definitions();
    if (definitions.size() != count) {
      throw entry.error(
          "the body must define " + count + (count == 1 ? " function" : " functions"));
    }
    return definitions.stream().map(IrModule.Definition::function).toList();
  }

  /** Returns the one of {@code names} that LLVM writes as {@code text}. */
  static String local(String text, Stream<String> names) {
    return names
        .filter(name -> Names.local(name).equals(text))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("the body has no " + text));
  }
}
