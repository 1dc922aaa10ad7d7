package dev.soundcheck.runner.internal.audit;

import dev.soundcheck.counterexamples.internal.shrink.Edits;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.IrFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Gives a function's numbered values and blocks the numbers that LLVM prints, which have no gap.
 */
final class Numbering {
  private static final Pattern NUMBER = Pattern.compile("[0-9]+");
  private static final Pattern QUOTED = Pattern.compile("%\"([0-9]+)\"|\"([0-9]+)\":");

  private Numbering() {}

  /**
   * Renumbers a function.
   *
   * @param text what it was read from, which tells the number {@code %3} from the name {@code %"3"}
   */
  static IrFunction asPrinted(IrFunction function, String text) {
    List<String> names = new ArrayList<>();
    function.parameters().forEach(parameter -> names.add(parameter.name()));
    for (Block block : function.blocks()) {
      names.add(block.label());
      block.instructions().forEach(instruction -> names.add(instruction.name()));
    }
    Set<String> quoted = new HashSet<>();
    QUOTED
        .matcher(text)
        .results()
        .forEach(name -> quoted.add(name.group(name.group(1) == null ? 2 : 1)));
    // Where a function has both, the reader has left the name its quotes.
    quoted.removeIf(name -> names.contains(apart(name)));
    Map<String, String> printed = new HashMap<>();
    for (String name : names) {
      if (NUMBER.matcher(name).matches() && !quoted.contains(name)) {
        printed.put(name, Integer.toString(printed.size()));
      }
    }
    quoted.retainAll(new HashSet<>(printed.values()));
    quoted.forEach(name -> printed.put(name, apart(name)));
    return Edits.rename(function, printed);
  }

  private static String apart(String name) {
    return '"' + name + '"';
  }
}
