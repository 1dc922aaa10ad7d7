package dev.soundcheck.rewrite.internal.place;

import dev.soundcheck.text.internal.Names;

/** The point just before the instruction at {@code index}, from 0, of the block labelled so. */
public record InsertionPoint(String block, int index) {
  @Override
  public String toString() {
    return Names.local(block) + ":" + index;
  }
}
