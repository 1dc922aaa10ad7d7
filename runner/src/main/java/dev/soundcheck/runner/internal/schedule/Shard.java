package dev.soundcheck.runner.internal.schedule;

import java.util.ArrayList;
import java.util.List;

/**
 * One of several shares of a list of independent units.
 *
 * @param index from 1 to {@code count}
 */
public record Shard(int index, int count) {
  /** The one share that holds everything. */
  public static final Shard WHOLE = new Shard(1, 1);

  public Shard {
    if (index < 1 || index > count) {
      throw new IllegalArgumentException("a shard is I/N, with I from 1 to N");
    }
  }

  /** Reads {@code I/N}. */
  public static Shard parse(String text) {
    if (!text.matches("[0-9]{1,9}/[0-9]{1,9}")) {
      throw new IllegalArgumentException("a shard is I/N, such as 2/8");
    }
    int slash = text.indexOf('/');
    return new Shard(
        Integer.parseInt(text.substring(0, slash)), Integer.parseInt(text.substring(slash + 1)));
  }

  /** Returns whether the unit at {@code position}, from 0, is in this share. */
  public boolean holds(long position) {
    return position % count == index - 1;
  }

  /** Returns this share of {@code units}. */
  public <T> List<T> of(List<T> units) {
    List<T> share = new ArrayList<>();
    for (long i = index - 1L; i < units.size(); i += count) {
      share.add(units.get((int) i));
    }
    return share;
  }

  @Override
  public String toString() {
    return index + "/" + count;
  }
}
