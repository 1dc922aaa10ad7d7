package dev.soundcheck.counterexamples.internal.kinds;

import dev.soundcheck.counterexamples.internal.format.Document;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.internal.Names;
import java.util.List;
import java.util.stream.Stream;

/** Reads the IR of an entry. */
final class EntryIr {
  private EntryIr() {}

  /** Returns the {@code count} functions that the body must define, in order. */
  static List<IrFunction> functions(Document entry, int count) {
    List<IrModule.Definition> definitions = IrReader.read(entry.source()).definitions();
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
