package dev.soundcheck.rewrite;

import dev.soundcheck.ir.Names;

/** The point just before the instruction at {@code index}, from 0, of the block labelled so. */
public record Point(String block, int index) {
  @Override
  public String toString() {
    return Names.local(block) + ":" + index;
  }
}
