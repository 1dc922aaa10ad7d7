package dev.soundcheck.rule.internal;

import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * A k-way merge of the typings under each choice of formats. They come in the order of {@link
 * Typing#widest()}, and within one width in the order of the choices.
 */
final class MergedTypings implements Iterator<Typing> {
  private record Head(Typing typing, int rank, Iterator<Typing> rest) {}

  private final PriorityQueue<Head> heads =
      new PriorityQueue<>(
          Comparator.comparingInt((Head head) -> head.typing().widest())
              .thenComparingInt(Head::rank));

  MergedTypings(List<Iterator<Typing>> parts) {
    for (int i = 0; i < parts.size(); i++) {
      advance(i, parts.get(i));
    }
  }

  @Override
  public boolean hasNext() {
    return !heads.isEmpty();
  }

  @Override
  public Typing next() {
    Head head = heads.remove();
    advance(head.rank(), head.rest());
    return head.typing();
  }

  private void advance(int rank, Iterator<Typing> part) {
    if (part.hasNext()) {
      heads.add(new Head(part.next(), rank, part));
    }
  }
}
