package dev.soundcheck.interpret.internal;

import dev.soundcheck.interpret.MemoryBlock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Some bytes of a block, in a row for each view of it. A column holds a byte, or a whole pointer.
 *
 * @param titles of the rows
 * @param columns in order of their offsets, perhaps with gaps
 */
public record ByteTable(List<String> titles, List<Column> columns) {
  /** A block as one execution has it. */
  public record View(String title, MemoryBlock block, BlockNames names) {}

  /** The bytes from {@code from} up to but without {@code to}, as each row has them. */
  public record Column(long from, long to, List<String> cells) {
    public boolean holds(long offset) {
      return from <= offset && offset < to;
    }
  }

  /** Returns the table of the bytes at {@code offsets}, which must ascend. */
  public static ByteTable of(List<View> views, LongStream offsets) {
    List<Column> columns = new ArrayList<>();
    long covered = 0;
    for (long offset : offsets.toArray()) {
      if (offset >= covered && offset < views.get(0).block().size()) {
        columns.add(column(views, offset, offset + 1));
        covered = columns.get(columns.size() - 1).to();
      }
    }
    return new ByteTable(views.stream().map(View::title).toList(), columns);
  }

  /** Widens a range until it cuts no pointer of any view. */
  private static Column column(List<View> views, long from, long to) {
    for (View view : views) {
      PointerBytes stored = view.names().pointerBytes();
      for (long edge : new long[] {from, to}) {
        for (long start = edge - stored.size() + 1; start < edge; start++) {
          if (stored.at(view.block(), start).isPresent()) {
            return column(views, Math.min(from, start), Math.max(to, start + stored.size()));
          }
        }
      }
    }
    return new Column(
        from, to, views.stream().map(view -> view.names().bytes(view.block(), from, to)).toList());
  }

  /** Returns a line of offsets after {@code corner}, the rows, and a mark under one byte. */
  public List<String> lines(String corner, long marked) {
    List<List<String>> grid = new ArrayList<>();
    grid.add(framed(corner, titles, ""));
    for (Column column : columns) {
      grid.add(framed("+" + column.from(), column.cells(), column.holds(marked) ? "^^" : ""));
    }
    List<String> lines = new ArrayList<>(Collections.nCopies(titles.size() + 2, ""));
    for (List<String> cells : grid) {
      int width = cells.stream().mapToInt(String::length).max().orElseThrow() + 2;
      for (int row = 0; row < cells.size(); row++) {
        lines.set(
            row, lines.get(row) + cells.get(row) + " ".repeat(width - cells.get(row).length()));
      }
    }
    return lines.stream().map(String::stripTrailing).toList();
  }

  private static List<String> framed(String head, List<String> cells, String foot) {
    List<String> all = new ArrayList<>(cells);
    all.add(0, head);
    all.add(foot);
    return all;
  }
}
