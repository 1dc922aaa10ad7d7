package dev.soundcheck.rewrite.internal;

import dev.soundcheck.text.internal.Names;

/** The point just before the instruction at {@code index}, from 0, of the block labelled so. */
public record Point(String block, int index) {
  @Override
  public String toString() {
    return Names.local(block) + ":" + index;
  }
}
