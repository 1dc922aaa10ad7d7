package dev.soundcheck.llvm;

import dev.soundcheck.llvm.Lexer.Kind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Describes the metadata nodes of one function in a way that survives a module's renumbering.
 *
 * <p>Nodes are numbered in the order in which they are reached. A description is a node's number,
 * with a digest of all nodes reached so far. So equal descriptions in two functions mean nodes of
 * one shape, and the numbers match the distinct nodes of the two functions one to one.
 */
final class NodeNumbering {
  private final Lexer lexer;
  private final Map<String, Integer> offsets;
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<String> reached = new ArrayList<>();
  private final List<String> digests = new ArrayList<>();

  NodeNumbering(Lexer lexer, Map<String, Integer> offsets) {
    this.lexer = lexer;
    this.offsets = offsets;
  }

  /** Describes the node that is named or written at the lexer, and stays put. */
  String describe() {
    boolean named = lexer.is(Kind.METADATA) && Lexer.isNumber(lexer.name());
    String own = lexer.visit(lexer.start(), this::tokens);
    StringBuilder graph =
        new StringBuilder(digests.isEmpty() ? "" : digests.get(digests.size() - 1));
    for (int next = digests.size(); next < reached.size(); next++) {
      Integer offset = offsets.get(reached.get(next));
      // A node that was not pasted can only be the same as a node of its own name.
      graph.append(offset == null ? "?" + reached.get(next) : lexer.visit(offset, this::tokens));
      graph.append('\n');
    }
    String digest =
        UUID.nameUUIDFromBytes(graph.toString().getBytes(StandardCharsets.UTF_8)).toString();
    while (digests.size() < reached.size()) {
      digests.add(digest);
    }
    return own + (named ? digests.get(numberOf(lexer.name())) : digest);
  }

  /** Spells one node or reference, with the new number of each node that it names. */
  private String tokens() {
    StringBuilder text = new StringBuilder();
    int depth = 0;
    boolean more = true;
    while (more && !lexer.is(Kind.END)) {
      boolean reference = lexer.is(Kind.METADATA) && Lexer.isNumber(lexer.name());
      text.append(reference ? "!" + numberOf(lexer.name()) : lexer.spelling()).append(' ');
      depth += lexer.opens() ? 1 : lexer.closes() ? -1 : 0;
      more = depth > 0 || !(reference || lexer.closes() || lexer.is(Kind.STRING));
      lexer.next();
    }
    return text.toString();
  }

  private int numberOf(String name) {
    return numbers.computeIfAbsent(
        name,
        unused -> {
          reached.add(name);
          return reached.size() - 1;
        });
  }
}
