package dev.soundcheck.server.internal;

import dev.soundcheck.runner.internal.report.JsonLines;
import java.io.IOException;

/** Something that a client can have done with a text. */
interface Tool {
  /** Writes the results to {@code out}. An interrupt of the thread ends the run. */
  void run(Request request, JsonLines out) throws IOException;
}
