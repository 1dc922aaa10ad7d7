package dev.soundcheck.server.internal.page;

import dev.soundcheck.text.SourceText;

/** Replaces the lines from {@code from} to {@code to}, both included and counted from 1. */
record LineEdit(int from, int to, String text) {
  /** Returns the whole of {@code before} with the edit made. */
  String applyTo(SourceText before) {
    String all = before.text();
    int end = before.offset(to, 1) + before.line(to).length();
    return all.substring(0, before.offset(from, 1)) + text + all.substring(end);
  }
}
